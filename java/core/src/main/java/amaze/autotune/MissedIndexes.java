package amaze.autotune;

import amaze.apply.Drop;
import amaze.apply.HiddenDrops;
import amaze.catalog.TableReach;
import amaze.db.Database;
import amaze.db.Prerequisite;
import amaze.db.Row;
import amaze.db.Session;
import amaze.history.statements.ExecutionStats;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.StatementText;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collection;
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

  /** What a statement has done since an index was hidden, and why that may be for want of it. */
  private record Suspect(long queryId, ExecutionStats after, Optional<String> slowdown) {}

  private final Database database;
  private final HiddenDrops hidden;
  private final Optional<String> schema;

  MissedIndexes(Session session) {
    this.database = session.database();
    this.hidden = new HiddenDrops(session);
    this.schema =
        Optional.of("pg_stat_statements")
            .filter(any -> session.prerequisites().stream().allMatch(Prerequisite::allowsReading))
            .map(session::schemaOf);
  }

  /** A reading of pg_stat_statements. */
  ObjectNode counters() {
    String sql = Resources.sql(MissedIndexes.class, "probation-counters.sql");
    return schema
        .map(its -> (ObjectNode) database.row(sql.replace(":schema", its)).json("counters"))
        .orElseGet(Json::object);
  }

  /** Whether the application has run a query between two readings. */
  boolean hasRun(JsonNode before, JsonNode now) {
    return !texts(called(before, now).keySet()).isEmpty();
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

  private static List<Suspect> suspects(JsonNode before, JsonNode now) {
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
    double leastRatio = 1 + before.path("max_slowdown").asDouble();
    List<Suspect> suspects = new ArrayList<>();
    called.forEach(
        (id, after) -> {
          Optional<LatencyChangeTest> test =
              figures(before, id).map(its -> LatencyChangeTest.of(its, after, drift, List.of()));
          if (test.map(its -> its.isSlower(called.size(), leastRatio))
              .orElse(after.blocksPerCall() >= FEWEST_PAGES)) {
            suspects.add(new Suspect(id, after, test.map(LatencyChangeTest::describe)));
          }
        });
    return suspects;
  }

  private void blame(List<Drop> drops, List<Suspect> suspects, Map<Drop, String> missed) {
    Map<Long, Set<String>> names = new HashMap<>();
    texts(suspects.stream().map(Suspect::queryId).toList())
        .forEach((id, text) -> names.put(id, Tokens.of(text).names()));
    Map<Long, Row> indexes = names.isEmpty() ? Map.of() : hidden.indexes(drops);
    Map<Long, TableReach> tables = new HashMap<>();
    for (Drop drop : drops) {
      Row index = indexes.get(drop.id());
      if (index == null) {
        continue;
      }
      TableReach table =
          tables.computeIfAbsent(index.integer("table_oid"), oid -> TableReach.of(database, oid));
      for (Suspect suspect : suspects) {
        if (mayNeed(suspect, names.getOrDefault(suspect.queryId(), Set.of()), drop, index, table)) {
          missed.putIfAbsent(
              drop,
              "it is shown again, because the statement with queryid %s %s"
                  .formatted(
                      suspect.queryId(),
                      suspect.slowdown().orElse("is new, and reads the whole table")));
        }
      }
    }
  }

  private boolean mayNeed(
      Suspect suspect, Set<String> names, Drop drop, Row index, TableReach table) {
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

  /** Those of them that are the application's queries. */
  private Map<Long, String> texts(Collection<Long> queryIds) {
    String sql =
        "SELECT queryid, min(left(query, 100000)) AS query FROM "
            + schema.orElse("")
            + ".pg_stat_statements"
            + " WHERE queryid IN (SELECT json_array_elements_text(?::json)::bigint) AND strpos(query, ?::text) = 0 GROUP BY queryid";
    return queryIds.isEmpty()
        ? Map.of()
        : database.query(sql, queryIds, Database.MARK).stream()
            .filter(
                row ->
                    StatementText.isQuery(row.text("query"))
                        || Tokens.of(row.text("query")).get(0).is("call", "refresh", "copy"))
            .collect(Collectors.toMap(row -> row.integer("queryid"), row -> row.text("query")));
  }
}
