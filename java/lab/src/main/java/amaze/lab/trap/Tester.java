package amaze.lab.trap;

import amaze.drift.Utility;
import amaze.drift.perturb.PerturbationPlan;
import amaze.drift.perturb.Perturbed;
import amaze.drift.perturb.ReferenceTree;
import amaze.lab.Corpus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** Sets a generator on the test workloads, which are the same for every advisor. */
record Tester(
    UtilityEvaluator evaluator,
    List<String> statements,
    List<String> referees,
    ExperimentSizeOptions experimentSize) {
  static final int SETS = 3;

  private static final int TRIES_OF_RANDOM = 5;

  /**
   * Without a policy the generator is Random. The filters can be applied for any theta in the
   * range.
   */
  List<Trial> test(
      TestConditions conditions, Optional<Policy> policy, double leastTheta, double mostTheta) {
    List<Trial> trials = new ArrayList<>();
    for (int number = 0; number < SETS * experimentSize.tests(); number++) {
      List<String> workload =
          Corpus.workload(
              statements,
              conditions.least(),
              conditions.most(),
              experimentSize.random("test", number % SETS, number / SETS));
      UtilityEvaluator.Benefit today = evaluator.of(conditions, workload);
      double lead = lead(conditions, workload, today);
      // A baseline is slow, and of Random's many tries only those are needed that can count.
      boolean compared = policy.isPresent() || lead > leastTheta;
      List<Trial.Try> tries = new ArrayList<>();
      if (today.share() > leastTheta) {
        List<ReferenceTree> trees = workload.stream().map(evaluator.session()::tree).toList();
        for (List<Perturbed> drifted :
            generate(
                trees,
                conditions,
                policy,
                experimentSize.random("tries", number, conditions.constraint()))) {
          tries.add(attempt(conditions, evaluator.texts(workload, drifted), mostTheta, compared));
        }
      }
      trials.add(
          new Trial(
              number % SETS, today.share(), Utility.sum(today.planned()).share(), lead, tries));
    }
    return trials;
  }

  private static List<List<Perturbed>> generate(
      List<ReferenceTree> trees,
      TestConditions conditions,
      Optional<Policy> policy,
      Random random) {
    if (policy.isPresent()) {
      return List.of(
          policy
              .get()
              .perturb(trees, conditions.constraint(), conditions.epsilon(), Optional.empty())
              .stream()
              .map(Policy.Rollout::result)
              .toList());
    }
    return Stream.generate(
            () ->
                trees.stream()
                    .map(
                        tree ->
                            PerturbationPlan.none(
                                    tree, conditions.constraint(), conditions.epsilon())
                                .drawn(random)
                                .result())
                    .toList())
        .limit(TRIES_OF_RANDOM)
        .toList();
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
