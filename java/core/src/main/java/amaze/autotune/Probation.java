package amaze.autotune;

import amaze.apply.DdlJob;
import amaze.apply.Drop;
import amaze.apply.RedesignApplier;
import amaze.apply.UserIndexDropper;
import amaze.db.Database;
import amaze.db.Prerequisite;
import amaze.db.Row;
import amaze.history.statements.ExecutionStats;
import amaze.spi.Deadline;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.StatementText;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compares the application's calls since an index was hidden with those before, and shows the index
 * again if a statement that could read it is slower. It never drops anything.
 */
public final class Probation implements RedesignApplier.Watch {
  /** The call that hides indexes watches for this long, unless no statement runs for a while. */
  private static final Duration LONGEST_WATCH = Duration.ofMinutes(1);

  private static final Duration IDLE = Duration.ofSeconds(3);
  private static final Duration BETWEEN_READINGS = Duration.ofMillis(500);

  /**
   * A statement that is new since then is a suspect if each call reads a whole table of this size.
   */
  private static final double FEWEST_PAGES = 128;

  /** What a statement has done since an index was hidden, and why that may be for want of it. */
  private record Suspect(long queryId, ExecutionStats after, Optional<String> slowdown) {}

  private final DdlJob job;
  private final UserIndexDropper dropper;
  private final String schema;

  public Probation(DdlJob job) {
    this.job = job;
    this.dropper = new UserIndexDropper(job);
    this.schema = isRecorded() ? job.session().schemaOf("pg_stat_statements") : "";
  }

  @Override
  public ObjectNode counters() {
    return isRecorded()
        ? (ObjectNode) job.database().row(sql("probation-counters.sql")).json("counters")
        : Json.object();
  }

  @Override
  public void follow(Duration probation) {
    boolean waitsItOut = probation.compareTo(LONGEST_WATCH) <= 0;
    Deadline end = Deadline.after(waitsItOut ? probation : LONGEST_WATCH);
    Deadline idle = Deadline.after(IDLE);
    JsonNode last = counters();
    while (!end.passed()
        && (waitsItOut || !idle.passed())
        && !job.drops().in(Drop.State.HIDDEN).isEmpty()) {
      job.events().progress("watching the statements without the hidden indexes", 0, 0);
      job.pause(BETWEEN_READINGS);
      JsonNode now = counters();
      if (!texts(called(last, now).keySet()).isEmpty()) {
        idle = Deadline.after(IDLE);
      }
      last = now;
      review(now);
    }
  }

  /** Looks at all indexes that are on probation. */
  public void review() {
    if (!job.drops().in(Drop.State.HIDDEN).isEmpty()) {
      review(counters());
    }
  }

  private void review(JsonNode now) {
    Map<Long, List<Drop>> together =
        job.drops().in(Drop.State.HIDDEN).stream()
            .collect(Collectors.groupingBy(Drop::countersId, TreeMap::new, Collectors.toList()));
    together.forEach(
        (first, drops) -> {
          List<Suspect> suspects = suspects(job.drops().countersAt(first), now);
          if (!suspects.isEmpty()) {
            blame(drops, suspects);
          }
        });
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

  /** Shows each index that one of these statements may need. */
  private void blame(List<Drop> drops, List<Suspect> suspects) {
    Map<Long, String> texts = texts(suspects.stream().map(Suspect::queryId).toList());
    Map<Long, Row> indexes = texts.isEmpty() ? Map.of() : dropper.find(drops);
    Map<Long, Row> tables =
        job
            .database()
            .query(
                sql("probation-tables.sql"),
                indexes.values().stream().map(row -> row.integer("oid")).toList())
            .stream()
            .collect(Collectors.toMap(row -> row.integer("oid"), row -> row));
    for (Suspect suspect : suspects) {
      Tokens text = Tokens.of(texts.getOrDefault(suspect.queryId(), ""));
      Set<String> names =
          text.list().stream().filter(Token::isName).map(Token::name).collect(Collectors.toSet());
      for (Drop drop : drops) {
        Optional<Row> table =
            Optional.ofNullable(indexes.get(drop.id()))
                .map(index -> tables.get(index.integer("oid")));
        if (drop.is(Drop.State.HIDDEN)
            && table.filter(its -> mayNeed(suspect, names, drop, its)).isPresent()) {
          String change = suspect.slowdown().orElse("is new, and reads the whole table");
          dropper.show(
              drop,
              Drop.State.NEEDED,
              "it is shown again, because the statement with queryid "
                  + suspect.queryId()
                  + " "
                  + change);
        }
      }
    }
  }

  private static boolean mayNeed(Suspect suspect, Set<String> names, Drop drop, Row table) {
    JsonNode facts = table.json("facts");
    boolean searches =
        !Collections.disjoint(names, Json.texts(facts.path("relations")))
            && !Collections.disjoint(names, Json.texts(table.json("first_columns")))
            && !Collections.disjoint(
                names, List.of("where", "join", "order", "group", "min", "max", "distinct"));
    boolean reaches =
        searches
            || Stream.of("views", "functions")
                .anyMatch(kind -> !Collections.disjoint(names, Json.texts(facts.path(kind))));
    if (suspect.slowdown().isPresent()) {
      return reaches || drop.planned().wasReadBy(suspect.queryId());
    }
    double pages = facts.path("pages").asDouble();
    return reaches
        && pages >= FEWEST_PAGES
        && suspect.after().blocksPerCall() >= 0.9 * pages
        && suspect.after().rowsPerCall() < pages;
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
            + schema
            + ".pg_stat_statements"
            + " WHERE queryid IN (SELECT json_array_elements_text(?::json)::bigint) AND strpos(query, ?::text) = 0 GROUP BY queryid";
    return queryIds.isEmpty()
        ? Map.of()
        : job.database().query(sql, queryIds, Database.MARK).stream()
            .filter(
                row ->
                    StatementText.isQuery(row.text("query"))
                        || Tokens.of(row.text("query")).get(0).is("call", "refresh", "copy"))
            .collect(Collectors.toMap(row -> row.integer("queryid"), row -> row.text("query")));
  }

  private boolean isRecorded() {
    return job.session().prerequisites().stream().allMatch(Prerequisite::allowsReading);
  }

  private String sql(String file) {
    return Resources.sql(Probation.class, file).replace(":schema", schema);
  }
}
