package amaze.lab;

import static java.util.Objects.requireNonNull;

import amaze.bench.Client;
import amaze.bench.PlanShape;
import amaze.index.Index;
import amaze.plan.PlanEstimate;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs a query without and with built indexes. Times are the server's, without planning. */
final class Timer {
  private static final double SLOWEST_MS = 1200;

  /** Below this, a fifth of a query's time is lost in the noise. */
  private static final double FASTEST_MS = 4;

  /** A plan is stopped at this many times the query's time of today. */
  private static final double STOP_RATIO = 2.5;

  /** A ratio below this needs no second look, and one above that a third. */
  private static final double CLEAR_GAIN = 0.5;

  private static final double SUSPECT = 1.15;

  /** A plan's time, and that of today's plan with which it is compared. */
  private record Pair(double before, double after, boolean stopped) {
    double ratio() {
      return after / before;
    }
  }

  private final Client client;
  private final BuiltIndexes pool;
  private final String sql;

  /** The last output of EXPLAIN ANALYZE under each set of indexes. */
  private final Map<List<String>, JsonNode> executed = new HashMap<>();

  Timer(Client client, BuiltIndexes pool, String sql) {
    this.client = client;
    this.pool = pool;
    this.sql = sql;
  }

  /** None for a query that is too slow or too fast to tell anything in reasonable time. */
  List<Measured.Change> measure(PlanPairGenerator.Proposal proposal) {
    double first = run(List.of(), SLOWEST_MS);
    if (first >= SLOWEST_MS || first < FASTEST_MS) {
      return List.of();
    }
    double today = Math.min(first, run(List.of(), SLOWEST_MS));
    String shapeOfToday = shape(List.of());
    Map<String, Pair> times = new HashMap<>(Map.of(shapeOfToday, new Pair(today, today, false)));
    List<Measured.Change> changes = new ArrayList<>();
    for (PlanEstimate plan : proposal.plans()) {
      List<String> indexes = plan.used().keySet().stream().map(Index::definition).toList();
      String shape = shape(indexes);
      boolean changed = !shape.equals(shapeOfToday);
      // The same run must not count twice.
      if (!changed || !times.containsKey(shape)) {
        Pair pair = times.computeIfAbsent(shape, any -> compare(indexes, today));
        changes.add(
            new Measured.Change(
                indexes,
                plan.features().json(),
                plan.ratio(),
                pair.before(),
                pair.after(),
                changed,
                pair.stopped()));
      }
    }
    return changes;
  }

  /** The plans behind what {@link #measure} has found. */
  TimedQuery plans(String site, List<Measured.Change> changes) {
    return new TimedQuery(
        site,
        explain("VERBOSE, "),
        requireNonNull(executed.get(List.of())),
        changes.stream().mapToDouble(Measured.Change::beforeMs).min().orElseThrow(),
        changes.stream()
            .map(
                change ->
                    new TimedQuery.Change(
                        hypothetical(change.indexes()),
                        change.stopped()
                            ? NullNode.getInstance()
                            : executed.getOrDefault(change.indexes(), NullNode.getInstance()),
                        change.afterMs(),
                        change.afterMs() / change.beforeMs()))
            .toList());
  }

  private JsonNode hypothetical(List<String> indexes) {
    try {
      for (String index : indexes) {
        client.execute(
            "SELECT hypopg_create_index(" + Quoting.literal("CREATE INDEX ON " + index) + ")");
      }
      return explain("");
    } catch (AmazeException failure) {
      // HypoPG has no GIN or GiST.
      return pool.with(indexes, () -> explain(""));
    } finally {
      client.execute("SELECT hypopg_reset()");
    }
  }

  /** A slowdown counts only as far as it shows again, against a new run of today's plan. */
  private Pair compare(List<String> indexes, double today) {
    double limit = Math.ceil(STOP_RATIO * today);
    double time = run(indexes, limit);
    if (time < limit && (time > CLEAR_GAIN * today || time < FASTEST_MS)) {
      time = Math.min(time, run(indexes, limit));
    }
    Pair pair = new Pair(today, time, time >= limit);
    if (pair.ratio() < SUSPECT) {
      return pair;
    }
    double again = run(List.of(), 2 * SLOWEST_MS);
    double after = run(indexes, limit);
    Pair second = new Pair(again, after, after >= limit);
    return second.ratio() < pair.ratio() ? second : pair;
  }

  private String shape(List<String> indexes) {
    return PlanShape.of(pool.with(indexes, () -> explain("")), Map.of());
  }

  /** The limit, if it was reached. */
  private double run(List<String> indexes, double limit) {
    return pool.with(
        indexes,
        () -> {
          double planning = explain("SUMMARY, ").at("/0/Planning Time").asDouble();
          client.execute("SET LOCAL statement_timeout = " + (long) (limit + 2 * planning + 2));
          try {
            JsonNode plan = explain("ANALYZE, TIMING OFF, ");
            executed.put(indexes, plan);
            return Math.min(limit, plan.at("/0/Execution Time").asDouble());
          } catch (AmazeException failure) {
            if (failure.is(SqlState.CANCELED)) {
              return limit;
            }
            throw failure;
          }
        });
  }

  private JsonNode explain(String options) {
    return Json.parse(client.column("EXPLAIN (" + options + "FORMAT JSON) " + sql).get(0));
  }
}
