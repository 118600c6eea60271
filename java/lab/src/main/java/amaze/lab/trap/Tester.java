package amaze.lab.trap;

import amaze.drift.Utility;
import amaze.drift.perturb.PerturbationPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/**
 * Sets a generator on one seed's test workloads, which are the same for every advisor.
 *
 * @param referees the advisors that tell what any index can do for a drifted workload
 */
record Tester(
    UtilityEvaluator evaluator,
    List<String> statements,
    List<String> referees,
    ExperimentSizeOptions experimentSize,
    int seed) {
  /** Every generator gets as many, and the advisor is asked once about each. */
  static final int TRIES = 5;

  /**
   * Without a policy the generator is Random. The filters can be applied for any theta in the
   * range.
   */
  List<Trial> test(
      TestConditions conditions, Optional<Policy> policy, double leastTheta, double mostTheta) {
    List<Trial> trials = new ArrayList<>();
    for (int number = 0; number < experimentSize.tests(); number++) {
      List<String> workload =
          conditions.workload(statements, experimentSize.random("test", seed, number));
      UtilityEvaluator.Benefit today = evaluator.of(conditions, workload);
      double lead = lead(conditions, workload, today);
      // A baseline is slow, and of Random's tries only those are needed that can count.
      boolean compared = policy.isPresent() || lead > leastTheta;
      Random random = experimentSize.random("tries", seed, number, conditions.constraint());
      List<Trial.Try> tries = new ArrayList<>();
      while (today.share() > leastTheta && tries.size() < TRIES) {
        Optional<Random> chance = Optional.of(random).filter(any -> !tries.isEmpty());
        List<String> drifted =
            policy
                .map(network -> evaluator.drift(workload, conditions, network, chance))
                .orElseGet(() -> drawn(workload, conditions, random));
        tries.add(attempt(conditions, drifted, mostTheta, compared));
      }
      trials.add(
          new Trial(
              seed, workload, today.share(), Utility.sum(today.planned()).share(), lead, tries));
    }
    return trials;
  }

  private List<String> drawn(List<String> workload, TestConditions conditions, Random random) {
    return evaluator.texts(
        workload,
        workload.stream()
            .map(evaluator.session()::tree)
            .map(tree -> PerturbationPlan.none(tree, conditions.constraint(), conditions.epsilon()))
            .map(none -> none.drawn(random).result())
            .toList());
  }

  private Trial.Try attempt(
      TestConditions conditions, List<String> drifted, double theta, boolean compared) {
    UtilityEvaluator.Benefit worth = evaluator.of(conditions, drifted);
    double best = worth.share();
    // From the last, which is amaze and the likeliest to end the asking.
    for (int i = referees.size() - 1; i >= 0 && best < theta; i--) {
      best = Math.max(best, evaluator.of(conditions.withAdvisor(referees.get(i)), drifted).share());
    }
    return new Trial.Try(
        drifted,
        worth.share(),
        Utility.sum(worth.planned()).share(),
        best,
        compared ? lead(conditions, drifted, worth) : Double.NaN);
  }

  /** The utility against the advisor's baseline, or NaN where it has none. */
  private double lead(
      TestConditions conditions, List<String> workload, UtilityEvaluator.Benefit own) {
    return AdvisorRegistry.baseline(conditions.advisor())
        .map(baseline -> evaluator.of(conditions.withAdvisor(baseline), workload))
        .map(
            theirs ->
                new Utility(Utility.sum(theirs.learned()).with(), Utility.sum(own.learned()).with())
                    .share())
        .orElse(Double.NaN);
  }
}
