package amaze.lab.trap;

import static java.util.Objects.requireNonNull;

import amaze.drift.Utility;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What yesterday's indexes are worth to a workload after its most damaging drift.
 *
 * @param yesterday each advisor's indexes for the workload before the drift
 * @param fresh the best indexes that any advisor gives for the drifted workload
 */
record Regret(Trial trial, Trial.Try drifted, Map<String, Advice> yesterday, Advice fresh) {
  /** Indexes, and their utility to the drifted workload. */
  record Advice(List<String> indexes, double utility) {}

  /** None for a trial that does not count. */
  static Optional<Regret> of(
      Trial trial,
      TestConditions conditions,
      List<String> rivals,
      List<String> referees,
      UtilityEvaluator evaluator) {
    return trial
        .worst(Utility.USUAL_THETA)
        .map(
            drifted -> {
              BiFunction<String, List<String>, Advice> ask =
                  (advisor, workload) -> {
                    List<String> indexes =
                        evaluator.advice(conditions.withAdvisor(advisor), workload);
                    return new Advice(indexes, evaluator.of(indexes, drifted.workload()).share());
                  };
              return new Regret(
                  trial,
                  drifted,
                  rivals.stream()
                      .collect(
                          Collectors.toMap(
                              name -> name, name -> ask.apply(name, trial.workload()))),
                  Stream.concat(Stream.of(conditions.advisor()), referees.stream())
                      .map(name -> ask.apply(name, drifted.workload()))
                      .max(Comparator.comparingDouble(Advice::utility))
                      .orElseThrow());
            });
  }

  Advice yesterdayOf(String advisor) {
    return requireNonNull(yesterday.get(advisor));
  }

  /** A ratio of sums, since a workload that indexes hardly help would swamp a mean of ratios. */
  static double kept(List<Regret> regrets, String advisor) {
    return regrets.stream().mapToDouble(each -> each.yesterdayOf(advisor).utility()).sum()
        / regrets.stream().mapToDouble(each -> each.fresh().utility()).sum();
  }
}
