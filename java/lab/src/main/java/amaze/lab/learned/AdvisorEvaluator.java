package amaze.lab.learned;

import amaze.baseline.Episode;
import amaze.baseline.Heuristic;
import amaze.baseline.Query;
import amaze.bench.Log;
import amaze.bench.MarkdownTable;
import amaze.catalog.Bytes;
import amaze.lab.Mean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Sets advisors on workloads that no training has drawn, each at one of the benchmark's budgets.
 */
final class AdvisorEvaluator {
  private static final List<Double> BUDGETS = List.of(0.02, 0.1, 0.2, 0.5);

  private record Task(List<Query> workload, Bytes budget) {}

  private final AdvisorTrainer trainer;
  private final TrainingStatements statements;
  private final List<Task> tasks = new ArrayList<>();
  private final List<List<String>> rows = new ArrayList<>();
  private final double[] extend;

  AdvisorEvaluator(AdvisorTrainer trainer, TrainingStatements unseen, int workloads) {
    this.trainer = trainer;
    statements = unseen;
    Random random = trainer.random("exam");
    for (int i = 0; i < workloads; i++) {
      tasks.add(
          new Task(
              unseen.workload(random),
              unseen.trainingProblem().bytes(BUDGETS.get(i % BUDGETS.size()))));
    }
    rows.add(
        List.of(
            "Advisor",
            "Training s",
            "Saving %",
            "Of Extend's %",
            "Untrained %",
            "Random %",
            "Lead over untrained",
            "Lead over random"));
    extend = solve("extend");
    rows.add(List.of("extend", "", percent(mean(extend)), "100", "", "", "", ""));
  }

  /** Its random policy makes any move that the model may make. */
  void add(Model model) {
    VectorizedEnvironment environment = model.environment(statements.trainingProblem());
    try (Networks trained = model.networks(environment, trainer.manager());
        Networks untrained = trainer.untrained(environment)) {
      add(
          model.advisor(),
          Long.toString(Math.round(model.seconds())),
          savings(environment.rollOutGreedily(starts(), trained)),
          Optional.of(savings(environment.rollOutGreedily(starts(), untrained))),
          randomly(environment));
    }
  }

  /** Its random policy is DQN's, whose moves are most like its own. */
  void addMcts() {
    Model blank = Model.blank("dqn", trainer.sizes(), statements.queries());
    add(
        "mcts",
        "0",
        solve("mcts"),
        Optional.empty(),
        randomly(blank.environment(statements.trainingProblem())));
  }

  String table() {
    return ("The mean share of the planner's cost that is saved on "
            + tasks.size()
            + " unseen workloads, at budgets of 2 to 50%.")
        + " A lead is in points, with its standard error.\n\n"
        + MarkdownTable.of(rows);
  }

  private void add(
      String name, String seconds, double[] own, Optional<double[]> untrained, double[] random) {
    rows.add(
        List.of(
            name,
            seconds,
            percent(mean(own)),
            mean(extend) > 0 ? Long.toString(Math.round(100 * mean(own) / mean(extend))) : "",
            untrained.map(savings -> percent(mean(savings))).orElse(""),
            percent(mean(random)),
            untrained.map(savings -> lead(own, savings)).orElse(""),
            lead(own, random)));
  }

  private double[] randomly(VectorizedEnvironment environment) {
    Random random = trainer.random("random policy");
    try (Networks untrained = trainer.untrained(environment)) {
      return savings(
          environment.rollout(
              starts(), untrained, (any, legal) -> ActionSamplers.any(legal, random), false));
    }
  }

  private double[] solve(String heuristic) {
    Log.say("Asking %s about %d workloads", heuristic, tasks.size());
    return tasks.stream()
        .mapToDouble(
            task ->
                statements
                    .environment()
                    .saving(
                        Heuristic.named(heuristic).orElseThrow(), task.workload(), task.budget()))
        .toArray();
  }

  private List<Episode> starts() {
    return tasks.stream()
        .map(task -> statements.environment().start(task.workload(), task.budget()))
        .toList();
  }

  private static double[] savings(List<VectorizedEnvironment.Rollout> rollouts) {
    return rollouts.stream().mapToDouble(rollout -> rollout.end().saving()).toArray();
  }

  private static String lead(double[] own, double[] other) {
    Mean lead = Mean.of(IntStream.range(0, own.length).mapToDouble(i -> own[i] - other[i]));
    return percent(lead.value()) + " \u00b1 " + percent(lead.error());
  }

  private static double mean(double[] savings) {
    return Mean.of(Arrays.stream(savings)).value();
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f", 100 * share);
  }
}
