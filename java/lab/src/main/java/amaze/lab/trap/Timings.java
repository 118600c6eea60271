package amaze.lab.trap;

import amaze.bench.Client;
import amaze.bench.Digest;
import amaze.bench.JsonLinesStore;
import amaze.bench.Log;
import amaze.drift.perturb.Constraint;
import amaze.drift.perturb.PerturbationPlan;
import amaze.drift.perturb.ReferenceTree;
import amaze.lab.AdvisorSession;
import amaze.lab.Corpus;
import amaze.lab.SeededRandom;
import amaze.plan.Plan;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Runs statements without and with indexes, which it builds and takes back. It counts CPU time, so
 * that other work on the machine does not.
 */
final class Timings {
  private static final int STATEMENTS = 8;
  private static final int SLOWEST_MS = 2_000;

  /** Below this a second run costs little, and removes most of the noise. */
  private static final double QUICK_MS = 30;

  /** One workload. */
  record Round(List<LearnedTimeModel.Pair> pairs) {}

  private final AdvisorSession session;
  private final Client client;
  private final JsonLinesStore<Round> rounds;

  /** What the file holds is not run again. */
  Timings(Path file, AdvisorSession session, Client client) throws IOException {
    this.session = session;
    this.client = client;
    rounds = new JsonLinesStore<>(file, Round.class);
    client.execute("LOAD 'amaze'");
  }

  /** Half of the statements are perturbed, and half of the advice is amaze's. */
  List<List<LearnedTimeModel.Pair>> collect(
      AdviceCache adviceCache, List<String> pool, ExperimentSizeOptions experimentSize) {
    List<List<LearnedTimeModel.Pair>> workloads = new ArrayList<>();
    for (int number = 0; number < experimentSize.timed(); number++) {
      Random random = experimentSize.random("timing", number);
      List<String> statements = new ArrayList<>();
      for (String sql : Corpus.workload(pool, STATEMENTS, STATEMENTS, random)) {
        Constraint constraint = SeededRandom.of(List.of(Constraint.values()), random);
        String drifted =
            PerturbationPlan.none(session.tree(sql), constraint, ReferenceTree.USUAL_EPSILON)
                .drawn(random)
                .result()
                .sql();
        statements.add(random.nextBoolean() && session.canPlan(drifted) ? drifted : sql);
      }
      String advisor =
          number % 2 == 0
              ? AdvisorRegistry.AMAZE
              : AdvisorRegistry.HEURISTICS.get(number / 2 % AdvisorRegistry.HEURISTICS.size());
      TestConditions usual = TestConditions.usual(advisor, Constraint.VALUE_ONLY, experimentSize);
      workloads.add(of(statements, adviceCache.of(session, usual, statements)));
    }
    return workloads;
  }

  List<LearnedTimeModel.Pair> of(List<String> statements, List<String> indexes) {
    String key = Digest.of(Json.array(statements), Json.array(indexes));
    if (rounds.get(key).isEmpty()) {
      try {
        rounds.put(key, time(statements, indexes));
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
      Log.say("Timed workload %d", rounds.values().size());
    }
    return rounds.get(key).orElseThrow().pairs();
  }

  private Round time(List<String> statements, List<String> indexes) {
    List<Plan> before = statements.stream().map(sql -> session.plan(sql, List.of())).toList();
    List<Plan> after = statements.stream().map(sql -> session.plan(sql, indexes)).toList();
    client.execute("BEGIN");
    List<LearnedTimeModel.Timed> without =
        IntStream.range(0, statements.size())
            .mapToObj(i -> timed(statements.get(i), before.get(i)))
            .toList();
    indexes.forEach(index -> client.execute("CREATE INDEX ON " + index));
    List<LearnedTimeModel.Pair> pairs = new ArrayList<>();
    for (int i = 0; i < statements.size(); i++) {
      boolean same =
          Arrays.equals(OperatorFeatures.of(before.get(i)), OperatorFeatures.of(after.get(i)));
      pairs.add(
          new LearnedTimeModel.Pair(
              without.get(i), same ? without.get(i) : timed(statements.get(i), after.get(i))));
    }
    client.execute("ROLLBACK");
    return new Round(pairs);
  }

  private LearnedTimeModel.Timed timed(String sql, Plan plan) {
    double first = run(sql);
    return new LearnedTimeModel.Timed(
        Arrays.stream(OperatorFeatures.of(plan)).boxed().toList(),
        plan.cost(),
        Math.max(0.01, first < QUICK_MS ? Math.min(first, run(sql)) : first));
  }

  /**
   * A write that was taken back would leave dead rows, and so change later plans: only its search
   * is run.
   */
  private double run(String sql) {
    String search =
        sql.replaceFirst(
            "^(?:UPDATE (\\w+) SET .*? |DELETE FROM (\\w+) )WHERE ",
            "SELECT ctid FROM $1$2 WHERE ");
    // On a busy machine a statement reaches the timeout before it has had that much CPU time.
    for (long timeout = SLOWEST_MS; ; timeout *= 4) {
      double before = cpuTime();
      OptionalDouble executing = execute(search, timeout);
      double used = Math.min(SLOWEST_MS, cpuTime() - before);
      if (executing.isPresent() || used > 0.9 * SLOWEST_MS) {
        // The CPU time includes the planning.
        return Math.min(used, executing.orElse(used));
      }
    }
  }

  private double cpuTime() {
    return Double.parseDouble(client.column("SHOW amaze.cpu_time").get(0));
  }

  /** The milliseconds of its execution, unless it is too slow. */
  private OptionalDouble execute(String sql, long timeout) {
    client.execute("SAVEPOINT run; SET LOCAL statement_timeout = " + timeout);
    try {
      String plan = client.column("EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) " + sql).get(0);
      return OptionalDouble.of(Json.parse(plan).at("/0/Execution Time").asDouble());
    } catch (AmazeException failure) {
      if (failure.is(SqlState.CANCELED)) {
        return OptionalDouble.empty();
      }
      throw failure;
    } finally {
      client.execute("ROLLBACK TO run; RELEASE run");
    }
  }
}
