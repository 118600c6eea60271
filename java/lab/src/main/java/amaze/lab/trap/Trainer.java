package amaze.lab.trap;

import ai.djl.ndarray.NDManager;
import amaze.bench.Log;
import amaze.drift.Utility;
import amaze.host.AmazeException;
import amaze.host.Deadline;
import amaze.host.SqlState;
import amaze.lab.Draw;
import amaze.perturb.Constraint;
import amaze.perturb.ReferenceTree;
import amaze.perturb.Wishes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * The two phases of training. Each step is seeded by its number, so one that resumes ends the same.
 */
record Trainer(
    Path folder, NDManager manager, Vocabulary vocabulary, List<String> statements, Scale scale) {
  private static final int BATCH = 32;
  private static final int STEPS_TO_A_CHECKPOINT = 20;

  /** The workloads recur, so that the advice for them as they are is asked for once. */
  private static final int WORKLOADS = 30;

  /**
   * An advisor's time grows faster than a workload, and the network reads one statement at a time.
   */
  private static final int MOST_STATEMENTS = 4;

  private static final int SAMPLES = 3;

  /** Learns to write random perturbations, of any constraint. No advisor takes part. */
  Policy pretrain(Function<String, ReferenceTree> trees) throws IOException {
    Policy policy =
        Policy.fresh(manager, Architecture.TRAP, vocabulary, scale.random("pretraining"));
    train(
        policy,
        "pretraining",
        scale.pretraining(),
        "loss",
        random -> {
          List<Trajectory> batch = new ArrayList<>();
          for (String sql : Draw.some(statements, BATCH, random)) {
            ReferenceTree tree = trees.apply(sql);
            Trajectory path = new Trajectory(vocabulary, tree);
            Wishes.none(
                    tree,
                    Draw.of(List.of(Constraint.values()), random),
                    ReferenceTree.USUAL_EPSILON)
                .drawn(random)
                .replay((walk, change) -> path.add(path.facing(walk), change));
            batch.add(path);
          }
          return policy.learn(batch, Collections.nCopies(batch.size(), 1.0), random);
        });
    return policy;
  }

  /**
   * Self-critical learning against one advisor. Of the pretrained network it takes only the
   * encoder.
   */
  Policy reinforce(Method method, Setting setting, Policy pretrained, Judge judge)
      throws IOException {
    String name =
        (setting.advisor() + "-" + setting.constraint() + "-" + method).toLowerCase(Locale.ROOT);
    Policy policy = Policy.fresh(manager, method.architecture(), vocabulary, scale.random(name));
    if (method.isPretrained()) {
      policy.weights().take(pretrained.weights(), Network.ENCODER);
    }
    train(
        policy,
        name,
        scale.training(),
        "IUDR",
        random -> step(policy, method != Method.NO_LEARNED_UTILITY, setting, judge, random));
    return policy;
  }

  /**
   * A sample's reward less that of the greedy output is shared out among its statements, by how far
   * each falls short of the greedy output's utility. The shares add up to the paper's advantage.
   */
  private double step(Policy policy, boolean learned, Setting setting, Judge judge, Random random) {
    List<Trajectory> batch = new ArrayList<>();
    List<Double> advantages = new ArrayList<>();
    DoubleSummaryStatistics rewards = new DoubleSummaryStatistics();
    for (int draw = 0; draw < WORKLOADS && batch.size() < BATCH; draw++) {
      List<String> workload =
          Corpus.workload(
              statements,
              1,
              MOST_STATEMENTS,
              scale.random("training", random.nextInt(WORKLOADS * 5)));
      Utility today = Utility.sum(judge.of(setting, workload).by(learned));
      if (today.share() <= Utility.USUAL_THETA) {
        continue;
      }
      List<ReferenceTree> trees = workload.stream().map(judge.desk()::tree).toList();
      Function<List<Policy.Rollout>, List<Utility>> worth =
          rollouts ->
              judge
                  .of(
                      setting,
                      judge.texts(workload, rollouts.stream().map(Policy.Rollout::result).toList()))
                  .by(learned);
      List<Utility> greedy =
          worth.apply(
              policy.perturb(trees, setting.constraint(), setting.epsilon(), Optional.empty()));
      double baseline = Utility.sum(greedy).share();
      List<Policy.Rollout> samples =
          policy.perturb(
              Collections.nCopies(SAMPLES, trees).stream().flatMap(List::stream).toList(),
              setting.constraint(),
              setting.epsilon(),
              Optional.of(random));
      for (int start = 0; start < samples.size(); start += trees.size()) {
        List<Policy.Rollout> sample = samples.subList(start, start + trees.size());
        List<Utility> parts = worth.apply(sample);
        Utility whole = Utility.sum(parts);
        rewards.accept(today.iudr(whole));
        for (int i = 0; i < sample.size(); i++) {
          double share =
              (parts.get(i).shortfall(baseline) - greedy.get(i).shortfall(baseline))
                  / (whole.without() * today.share());
          batch.add(sample.get(i).trajectory());
          // One misjudged plan must not decide a batch.
          advantages.add(Math.max(-1, Math.min(1, share)));
        }
      }
    }
    if (batch.isEmpty()) {
      throw new AmazeException(
          SqlState.INTERNAL,
          setting.advisor() + " helps none of the workloads to train on",
          "Use a larger --size or --pool.");
    }
    policy.learn(batch, advantages, random);
    return rewards.getAverage();
  }

  private void train(
      Policy policy, String name, int steps, String figure, ToDoubleFunction<Random> step)
      throws IOException {
    Path checkpoint = folder.resolve(name + ".checkpoint");
    Weights weights = policy.weights();
    weights.resume(checkpoint);
    Deadline clock = Deadline.after(Duration.ZERO);
    DoubleSummaryStatistics figures = new DoubleSummaryStatistics();
    while (weights.steps() < steps) {
      figures.accept(step.applyAsDouble(scale.random(name, weights.steps())));
      if (weights.steps() % STEPS_TO_A_CHECKPOINT == 0 || weights.steps() == steps) {
        weights.save(checkpoint);
        Log.say(
            "%s: batch %d of %d, %s %.3f, %d s",
            name,
            weights.steps(),
            steps,
            figure,
            figures.getAverage(),
            clock.elapsed().toSeconds());
        figures = new DoubleSummaryStatistics();
      }
    }
  }
}
