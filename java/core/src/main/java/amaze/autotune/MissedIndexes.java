package amaze.autotune;

import amaze.apply.Drop;
import amaze.apply.HiddenDrops;
import amaze.catalog.TableReach;
import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.db.replica.Replica;
import amaze.history.statements.ExecutionStats;
import amaze.sql.StatementLabel;
import amaze.sql.Tokens;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Compares the application's calls since an index was hidden with those before, and finds each
 * index that a slower statement could have read.
 */
final class MissedIndexes {
  /**
   * A statement that is new since then is a suspect if each call reads a whole table of this size.
   */
  private static final double FEWEST_PAGES = 128;

  private static final String REPLICAS = "replicas";

  /** What a statement has done since an index was hidden, and why that may be for want of it. */
  private record Suspect(
      long queryId,
      String where,
      String text,
      Set<String> names,
      ExecutionStats after,
      Optional<String> slowdown) {}

  private final Session session;
  private final Database database;
  private final HiddenDrops hidden;

  MissedIndexes(Session session) {
    this.session = session;
    this.database = session.database();
    this.hidden = new HiddenDrops(session);
  }

  /** A reading of pg_stat_statements, with that of each replica under its name. */
  ObjectNode counters() {
    ObjectNode counters = new StatementCounters(session).read();
    for (Replica replica : session.replicas().examined()) {
      replica
          .read(server -> new StatementCounters(server).read())
          .ifPresent(its -> counters.withObjectProperty(REPLICAS).set(replica.name(), its));
    }
    return counters;
  }

  /** Whether the application has run a query on this server between two readings. */
  boolean hasRun(JsonNode before, JsonNode now) {
    return !new StatementCounters(session).texts(called(before, now).keySet()).isEmpty();
  }

  /** Those of these hidden indexes, each with the words for why it is shown again. */
  Map<Drop, String> among(List<Drop> drops, JsonNode now) {
    Map<Drop, String> missed = new LinkedHashMap<>();
    drops.stream()
        .collect(Collectors.groupingBy(Drop::countersId, TreeMap::new, Collectors.toList()))
        .forEach(
            (first, together) -> blame(together, suspects(hidden.countersAt(first), now), missed));
    return missed;
  }

  /** Each server is compared with itself, since its hardware and its calls are its own. */
  private List<Suspect> suspects(JsonNode before, JsonNode now) {
    double leastRatio = 1 + before.path("max_slowdown").asDouble();
    List<Suspect> suspects = new ArrayList<>(suspectsOn(session, "", before, now, leastRatio));
    for (Replica replica : session.replicas().examined()) {
      JsonNode itsBefore = before.path(REPLICAS).path(replica.name());
      JsonNode itsNow = now.path(REPLICAS).path(replica.name());
      replica
          .read(server -> suspectsOn(server, " on " + replica, itsBefore, itsNow, leastRatio))
          .ifPresent(suspects::addAll);
    }
    return suspects;
  }

  private static List<Suspect> suspectsOn(
      Session server, String where, JsonNode before, JsonNode now, double leastRatio) {
    Map<Long, ExecutionStats> called = called(before, now);
    List<Double> controls = new ArrayList<>();
    called.forEach(
        (id, after) ->
            figures(before, id)
                .filter(after::worksLike)
                .ifPresent(
                    its ->
                        controls.add(
                            Math.log(after.millisecondsPerCall() / its.millisecondsPerCall()))));
    MachineDrift drift = MachineDrift.of(controls);
    Map<Long, Optional<String>> slowdowns = new TreeMap<>();
    called.forEach(
        (id, after) -> {
          Optional<LatencyChangeTest> test =
              figures(before, id).map(its -> LatencyChangeTest.of(its, after, drift, List.of()));
          if (test.map(its -> its.isSlower(called.size(), leastRatio))
              .orElse(after.blocksPerCall() >= FEWEST_PAGES)) {
            slowdowns.put(id, test.map(LatencyChangeTest::describe));
          }
        });
    Map<Long, String> texts = new StatementCounters(server).texts(slowdowns.keySet());
    List<Suspect> suspects = new ArrayList<>();
    called.forEach(
        (id, after) -> {
          if (texts.containsKey(id)) {
            suspects.add(
                new Suspect(
                    id,
                    where,
                    texts.getOrDefault(id, ""),
                    Tokens.of(texts.getOrDefault(id, "")).names(),
                    after,
                    slowdowns.getOrDefault(id, Optional.empty())));
          }
        });
    return suspects;
  }

  private void blame(List<Drop> drops, List<Suspect> suspects, Map<Drop, String> missed) {
    Map<Long, Row> indexes = suspects.isEmpty() ? Map.of() : hidden.indexes(drops);
    Map<Long, TableReach> tables = new HashMap<>();
    for (Drop drop : drops) {
      Row index = indexes.get(drop.id());
      if (index == null) {
        continue;
      }
      TableReach table =
          tables.computeIfAbsent(index.integer("table_oid"), oid -> TableReach.of(database, oid));
      for (Suspect suspect : suspects) {
        if (mayNeed(suspect, drop, index, table)) {
          missed.putIfAbsent(
              drop,
              "it is shown again, because %s%s %s"
                  .formatted(
                      session.seesAllStatements()
                          ? StatementLabel.named(suspect.text())
                          : "a statement",
                      suspect.where(),
                      suspect.slowdown().orElse("is new, and reads the whole table")));
        }
      }
    }
  }

  private boolean mayNeed(Suspect suspect, Drop drop, Row index, TableReach table) {
    Set<String> names = suspect.names();
    if (suspect.slowdown().isPresent() && drop.planned().wasReadBy(suspect.queryId())) {
      return true;
    }
    boolean readsAll =
        table.pages() >= FEWEST_PAGES
            && suspect.after().blocksPerCall() >= 0.9 * table.pages()
            && suspect.after().rowsPerCall() < table.pages();
    return (suspect.slowdown().isPresent() || readsAll)
        && (table.isBehind(names) || (table.isNamedIn(names) && maySearch(names, index)));
  }

  private boolean maySearch(Set<String> names, Row index) {
    return !Collections.disjoint(
            names, List.of("where", "join", "order", "group", "min", "max", "distinct"))
        && database
            .query(Resources.sql(MissedIndexes.class, "first-columns.sql"), index.integer("oid"))
            .stream()
            .anyMatch(column -> names.contains(column.text("attname")));
  }

  /** The calls between two readings, by query identifier. */
  private static Map<Long, ExecutionStats> called(JsonNode before, JsonNode now) {
    boolean continued = before.path("reset").equals(now.path("reset"));
    Map<Long, ExecutionStats> called = new TreeMap<>();
    now.path("statements")
        .forEachEntry(
            (key, any) -> {
              long id = Long.parseLong(key);
              ExecutionStats all = figures(now, id).orElseThrow();
              // An entry with fewer calls than before was evicted or reset on its own.
              ExecutionStats old =
                  figures(before, id)
                      .filter(
                          its ->
                              continued
                                  && its.calls() <= all.calls()
                                  && its.blocks() <= all.blocks())
                      .orElse(ExecutionStats.NONE);
              if (all.calls() > old.calls()) {
                called.put(
                    id,
                    new ExecutionStats(
                        all.calls() - old.calls(),
                        all.milliseconds() - old.milliseconds(),
                        all.squares() - old.squares(),
                        all.rows() - old.rows(),
                        all.blocks() - old.blocks()));
              }
            });
    return called;
  }

  private static Optional<ExecutionStats> figures(JsonNode counters, long queryId) {
    return Optional.of(counters.path("statements").path(Long.toString(queryId)))
        .filter(JsonNode::isArray)
        .map(ExecutionStats::ofStored);
  }
}
