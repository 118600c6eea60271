package amaze.lab.trap;

import amaze.bench.Client;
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
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Times drawn workloads without and with their advised indexes, which it builds and takes back. */
final class Timings {
  private static final int STATEMENTS = 8;
  private static final int SLOWEST_MS = 2_000;

  /** Below this a second run costs little, and removes most of the noise. */
  private static final double QUICK_MS = 30;

  /** One workload. */
  record Round(List<LearnedTimeModel.Pair> pairs) {}

  private final AdvisorSession session;
  private final Client client;

  private Timings(AdvisorSession session, Client client) {
    this.session = session;
    this.client = client;
  }

  /**
   * Half of the statements are perturbed, and half of the advice is amaze's. It goes on where it
   * stopped.
   */
  static List<List<LearnedTimeModel.Pair>> collect(
      Path file,
      AdvisorRegistry registry,
      AdvisorSession session,
      Client client,
      Corpus corpus,
      ExperimentSizeOptions experimentSize)
      throws IOException {
    JsonLinesStore<Round> rounds = new JsonLinesStore<>(file, Round.class);

    for (int number = 0; number < experimentSize.timed(); number++) {
      if (rounds.get("round " + number).isEmpty()) {
        Random random = experimentSize.random("timing", number);
        List<String> statements = new ArrayList<>();
        for (String sql : Corpus.workload(corpus.training(), STATEMENTS, STATEMENTS, random)) {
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
        rounds.put(
            "round " + number,
            new Timings(session, client)
                .time(
                    statements,
                    registry.advise(session, advisor, statements, TestConditions.USUAL_BUDGET)));
        Log.say("Timed %d of %d workloads", number + 1, experimentSize.timed());
      }
    }
    return rounds.values().stream().map(Round::pairs).toList();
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
    client.execute("SAVEPOINT run; SET LOCAL statement_timeout = " + SLOWEST_MS);
    try {
      String search =
          sql.replaceFirst(
              "^(?:UPDATE (\\w+) SET .*? |DELETE FROM (\\w+) )WHERE ",
              "SELECT ctid FROM $1$2 WHERE ");
      return Json.parse(
              client.column("EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) " + search).get(0))
          .at("/0/Execution Time")
          .asDouble();
    } catch (AmazeException failure) {
      if (failure.is(SqlState.CANCELED)) {
        return SLOWEST_MS;
      }
      throw failure;
    } finally {
      client.execute("ROLLBACK TO run; RELEASE run");
    }
  }
}
