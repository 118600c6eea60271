package amaze.lab;

import static java.util.Objects.requireNonNull;

import amaze.bench.Client;
import amaze.bench.CpuClock;
import amaze.bench.PlanShape;
import amaze.index.Index;
import amaze.plan.Plan;
import amaze.plan.PlanEstimate;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs a query without and with built indexes. Times are the backend's CPU time, without planning.
 */
final class Timer {
  /** Like the next, for a database of size 1. */
  private static final double SLOWEST_MS = 1200;

  private static final Duration POLL = Duration.ofMillis(5);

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
  private final CpuClock clock;
  private final double slowest;
  private final double fastest;

  /** By {@link #elapsedShare}, for each set of indexes. */
  private final Map<List<String>, Double> elapsedShares = new HashMap<>();

  /** The last output of EXPLAIN ANALYZE under each set of indexes. */
  private final Map<List<String>, JsonNode> executed = new HashMap<>();

  Timer(Client client, BuiltIndexes pool, String sql, double size) {
    clock = CpuClock.of(client);
    slowest = SLOWEST_MS * size;
    fastest = FASTEST_MS * size;
    this.client = client;
    this.pool = pool;
    this.sql = sql;
  }

  /** None for a query that is too slow or too fast to tell anything in reasonable time. */
  List<Measured.Change> measure(PlanPairGenerator.Proposal proposal) {
    double first = run(List.of(), slowest);
    if (first >= slowest || first < fastest) {
      return List.of();
    }
    double today = Math.min(first, run(List.of(), slowest));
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
    double limit = STOP_RATIO * today;
    double time = run(indexes, limit);
    if (time < limit && (time > CLEAR_GAIN * today || time < fastest)) {
      time = Math.min(time, run(indexes, limit));
    }
    Pair pair = new Pair(today, time, time >= limit);
    for (int turn = 0; turn < (pair.stopped() ? 1 : 2) && pair.ratio() >= SUSPECT; turn++) {
      double again = run(List.of(), 2 * slowest);
      double after = run(indexes, limit);
      Pair next = new Pair(again, after, after >= limit);
      pair = next.ratio() < pair.ratio() ? next : pair;
    }
    return pair;
  }

  private String shape(List<String> indexes) {
    return PlanShape.of(pool.with(indexes, () -> explain("")), Map.of());
  }

  /** The limit, if it was reached. */
  private double run(List<String> indexes, double limit) {
    return pool.with(
        indexes,
        () -> {
          Plan plan = Plan.parse(explain("").toString());
          long start = clock.getAsLong();
          explain("");
          double planning = millisecondsSince(start);
          double processes =
              plan.nodes().stream()
                  .mapToDouble(node -> node.parallelDivisor().orElse(1))
                  .max()
                  .orElse(1);
          try {
            double most = planning + limit * processes;
            long begun = clock.getAsLong();
            executed.put(indexes, analyze("TIMING OFF, ", most));
            double time = Math.max(0.01, millisecondsSince(begun) - planning);
            if (processes > 1) {
              time *=
                  elapsedShares.computeIfAbsent(
                      indexes, any -> elapsedShare(analyze("", 4 * most), processes));
            }
            return Math.min(limit, time);
          } catch (AmazeException failure) {
            if (failure.is(SqlState.CANCELED)) {
              return limit;
            }
            throw failure;
          }
        });
  }

  /**
   * No worker is started, so that the backend's clock sees all of a parallel plan's work. This is
   * the share of that time which would pass if the work below each Gather were divided evenly.
   */
  private static double elapsedShare(JsonNode timed, double processes) {
    double shared =
        timed.findParents("Workers Planned").stream()
            .mapToDouble(
                gather ->
                    gather.path("Actual Total Time").asDouble()
                        * gather.path("Actual Loops").asDouble())
            .sum();
    double share = Math.min(1, shared / timed.at("/0/Execution Time").asDouble());
    return 1 - share + share / processes;
  }

  private JsonNode analyze(String options, double mostMilliseconds) {
    long start = clock.getAsLong();
    return client.until(
        () -> explain("ANALYZE, " + options),
        POLL,
        () -> millisecondsSince(start) > mostMilliseconds);
  }

  private double millisecondsSince(long start) {
    return (clock.getAsLong() - start) / 1e6;
  }

  private JsonNode explain(String options) {
    return Json.parse(client.column("EXPLAIN (" + options + "FORMAT JSON) " + sql).get(0));
  }
}
