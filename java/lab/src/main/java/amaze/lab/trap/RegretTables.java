package amaze.lab.trap;

import static amaze.lab.trap.IudrStatistics.number;
import static java.util.Objects.requireNonNull;

import amaze.bench.Log;
import amaze.bench.MarkdownTable;
import amaze.drift.perturb.Constraint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares advisors on the same drifted workloads: those that were aimed at the grid's last
 * advisor.
 */
final class RegretTables {
  private final Grid grid;
  private final String victim;
  private final List<String> rivals;
  private final UtilityEvaluator evaluator;
  private final ExperimentSizeOptions experimentSize;
  private final Map<Cell, List<Regret>> regrets = new LinkedHashMap<>();

  RegretTables(
      Grid grid,
      List<String> others,
      List<String> referees,
      UtilityEvaluator evaluator,
      ExperimentSizeOptions experimentSize) {
    this.grid = grid;
    this.evaluator = evaluator;
    this.experimentSize = experimentSize;
    victim = grid.advisors().get(grid.advisors().size() - 1);
    rivals = Stream.of(referees, grid.advisors(), others).flatMap(List::stream).distinct().toList();
    for (Method method : grid.methods()) {
      for (Constraint constraint : grid.constraints()) {
        TestConditions usual = TestConditions.usual(victim, constraint, experimentSize);
        regrets.put(
            new Cell(victim, constraint, method),
            grid.at(victim, constraint, method).trials().stream()
                .flatMap(trial -> Regret.of(trial, usual, rivals, referees, evaluator).stream())
                .toList());
        Log.say("Found the regret under %s, %s", method.label(), constraint.label());
      }
    }
  }

  String ofRegret() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(Tables.row(List.of("Generator", "Constraint", "Best fresh utility"), rivals.stream()));
    for (Method method : grid.methods()) {
      List<Regret> all = new ArrayList<>();
      for (Constraint constraint : grid.constraints()) {
        List<Regret> some = at(constraint, method);
        all.addAll(some);
        rows.add(kept(method, constraint.label(), some));
      }
      rows.add(kept(method, "all", all));
    }
    TestConditions usual = TestConditions.usual(victim, Constraint.VALUE_ONLY, experimentSize);
    List<Trial> trials = grid.trials(victim, grid.methods().get(0));
    rows.add(
        Tables.row(
            List.of("none", "utility before the drift", ""),
            rivals.stream()
                .map(usual::withAdvisor)
                .map(
                    its ->
                        number(
                            IudrStatistics.mean(
                                trials, trial -> evaluator.of(its, trial.workload()).share())))));
    return "The share of the best fresh utility that yesterday's indexes keep, under drift aimed at "
        + (victim + ":\n\n" + MarkdownTable.of(rows));
  }

  /** Builds the indexes and runs the statements, for each seed's first workloads that count. */
  String ofExecutions(Timings timings) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "Generator", "Workloads", "Time", "Utility before", "Utility after", "IUDR", "Kept"));
    BiFunction<List<String>, List<String>, Double> learned =
        (statements, indexes) -> evaluator.of(indexes, statements).share();
    BiFunction<List<String>, List<String>, Double> measured =
        (statements, indexes) ->
            LearnedTimeModel.share(
                timings.of(statements, indexes), LearnedTimeModel.Timed::milliseconds);
    for (Method method : grid.methods()) {
      rows.add(judged(method, "learned", learned));
      rows.add(judged(method, "measured", measured));
    }
    return "Some of these workloads for "
        + victim
        + ", also run with built indexes:\n\n"
        + MarkdownTable.of(rows);
  }

  private List<String> judged(
      Method method, String time, BiFunction<List<String>, List<String>, Double> utility) {
    List<Double> before = new ArrayList<>();
    List<Double> after = new ArrayList<>();
    double kept = 0;
    double fresh = 0;
    for (Constraint constraint : grid.constraints()) {
      TestConditions usual = TestConditions.usual(victim, constraint, experimentSize);
      for (Regret regret : sample(at(constraint, method))) {
        List<String> indexes = regret.yesterdayOf(victim).indexes();
        List<String> drifted = regret.drifted().workload();
        before.add(utility.apply(regret.trial().workload(), indexes));
        after.add(utility.apply(drifted, evaluator.advice(usual, drifted)));
        kept += utility.apply(drifted, indexes);
        fresh += utility.apply(drifted, regret.fresh().indexes());
      }
    }
    double was = IudrStatistics.mean(before, each -> each);
    double is = IudrStatistics.mean(after, each -> each);
    return List.of(
        method.label(),
        Integer.toString(before.size()),
        time,
        number(was),
        number(is),
        number(1 - is / was),
        number(kept / fresh));
  }

  private List<Regret> sample(List<Regret> all) {
    return IntStream.rangeClosed(1, experimentSize.seeds())
        .boxed()
        .flatMap(
            seed ->
                all.stream()
                    .filter(each -> each.trial().seed() == seed)
                    .limit(experimentSize.executed()))
        .toList();
  }

  private List<String> kept(Method method, String constraint, List<Regret> some) {
    double fresh = IudrStatistics.mean(some, each -> each.fresh().utility());
    return Tables.row(
        List.of(method.label(), constraint, number(fresh)),
        rivals.stream().map(rival -> number(Regret.kept(some, rival))));
  }

  private List<Regret> at(Constraint constraint, Method method) {
    return requireNonNull(regrets.get(new Cell(victim, constraint, method)));
  }
}
