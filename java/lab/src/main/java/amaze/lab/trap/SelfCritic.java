package amaze.lab.trap;

import amaze.drift.Utility;
import amaze.drift.perturb.ReferenceTree;
import amaze.spi.AmazeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * One batch of self-critical learning against an advisor: Equation 6 of the paper.
 *
 * @param learned whether the reward is by learned times, as opposed to the planner's costs
 * @param together how many statements the advisor is asked about at once, since its time grows
 *     faster than a workload
 */
record SelfCritic(
    Policy policy,
    UtilityEvaluator evaluator,
    TestConditions conditions,
    boolean learned,
    int together) {
  static final int BATCH = 32;

  private static final int SAMPLES = 4;

  /** A reward takes far longer than an update, so each batch serves for several. */
  private static final int UPDATES = 2;

  /** Advantages count in units of their batch's spread, so that no one batch decides. */
  private static final double LEAST_UNIT = 0.003;

  /**
   * Without it the first edits that pay end the search for better ones, and all tries are alike.
   */
  private static final double RESTRAINT = 0.05;

  /** Gives the mean reward of the samples. */
  double step(Supplier<List<String>> draw, Random random) {
    List<List<String>> workloads = new ArrayList<>();
    List<String> statements = new ArrayList<>();
    for (int draws = 0; SAMPLES * statements.size() < BATCH * 3 / 4; draws++) {
      if (draws > 10 * BATCH) {
        throw AmazeException.invalid(
            conditions.advisor() + " helps none of the workloads to train on",
            "Use a larger --size or --pool.");
      }
      List<String> workload = draw.get();
      if (Utility.sum(worth(workload)).share() > Utility.USUAL_THETA) {
        workloads.add(workload);
        statements.addAll(workload);
      }
    }
    List<ReferenceTree> trees = statements.stream().map(evaluator.session()::tree).toList();
    List<Policy.Rollout> greedy =
        policy.perturb(trees, conditions.constraint(), conditions.epsilon(), Optional.empty());
    List<Policy.Rollout> samples =
        policy.perturb(
            Collections.nCopies(SAMPLES, trees).stream().flatMap(List::stream).toList(),
            conditions.constraint(),
            conditions.epsilon(),
            Optional.of(random));
    List<Double> advantages = new ArrayList<>();
    DoubleSummaryStatistics rewards = new DoubleSummaryStatistics();
    while (advantages.size() < samples.size()) {
      for (List<String> workload : workloads) {
        int start = advantages.size();
        Utility today = Utility.sum(worth(workload));
        List<Utility> sample = worth(workload, samples, start);
        rewards.accept(reward(today, Utility.sum(sample)));
        advantages.addAll(
            advantages(today, sample, worth(workload, greedy, start % statements.size())));
      }
    }
    double unit =
        LEAST_UNIT + Math.sqrt(IudrStatistics.mean(advantages, advantage -> advantage * advantage));
    for (int i = 0; i < UPDATES; i++) {
      policy.learn(
          samples.stream().map(Policy.Rollout::trajectory).toList(),
          advantages.stream().map(advantage -> advantage / unit).toList(),
          RESTRAINT,
          random);
    }
    return rewards.getAverage();
  }

  /** The mean reward of the greedy outputs. As in a test, the advisor sees whole workloads. */
  double score(List<List<String>> workloads) {
    DoubleSummaryStatistics rewards = new DoubleSummaryStatistics();
    for (List<String> workload : workloads) {
      Utility today = Utility.sum(evaluator.of(conditions, workload).by(learned));
      if (today.share() > Utility.USUAL_THETA) {
        List<String> drifted = evaluator.drift(workload, conditions, policy, Optional.empty());
        rewards.accept(reward(today, Utility.sum(evaluator.of(conditions, drifted).by(learned))));
      }
    }
    return rewards.getAverage();
  }

  /**
   * Shares the sample's reward less the greedy output's out among the statements, by how far each
   * falls short of the greedy output's utility. That tells a statement what it has done itself.
   */
  static List<Double> advantages(Utility today, List<Utility> sample, List<Utility> greedy) {
    Utility whole = Utility.sum(sample);
    Utility baseline = Utility.sum(greedy);
    double difference = today.iudr(whole) - today.iudr(baseline);
    double factor =
        difference == 0 ? 0 : (reward(today, whole) - reward(today, baseline)) / difference;
    return IntStream.range(0, sample.size())
        .mapToObj(
            i ->
                factor
                    * (sample.get(i).shortfall(baseline.share())
                        - greedy.get(i).shortfall(baseline.share()))
                    / (whole.without() * today.share()))
        .toList();
  }

  /**
   * IUDR, which falls to 0 as the utility nears none, where indexes neither help nor harm. Such a
   * workload is non-sargable as a rule, and asking every advisor whether it is would take too long.
   */
  static double reward(Utility today, Utility drifted) {
    double theta = Utility.USUAL_THETA;
    return drifted.share() >= theta
        ? today.iudr(drifted)
        : (1 - theta / today.share()) * Math.min(1, Math.abs(drifted.share()) / theta);
  }

  private List<Utility> worth(List<String> workload, List<Policy.Rollout> rollouts, int start) {
    return worth(
        evaluator.texts(
            workload,
            rollouts.subList(start, start + workload.size()).stream()
                .map(Policy.Rollout::result)
                .toList()));
  }

  private List<Utility> worth(List<String> workload) {
    List<Utility> parts = new ArrayList<>();
    while (parts.size() < workload.size()) {
      parts.addAll(
          evaluator
              .of(
                  conditions,
                  workload.subList(
                      parts.size(), Math.min(workload.size(), parts.size() + together)))
              .by(learned));
    }
    return parts;
  }
}
