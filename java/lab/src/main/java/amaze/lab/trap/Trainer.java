package amaze.lab.trap;

import ai.djl.ndarray.NDManager;
import amaze.bench.Log;
import amaze.drift.perturb.Constraint;
import amaze.drift.perturb.PerturbationPlan;
import amaze.drift.perturb.ReferenceTree;
import amaze.lab.SeededRandom;
import amaze.lab.Weights;
import amaze.spi.Deadline;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The phases of training under one seed. Each batch is seeded by its number, so one that resumes
 * ends the same.
 *
 * @param validation statements that only choose among the checkpoints
 */
record Trainer(
    Path folder,
    NDManager manager,
    Vocabulary vocabulary,
    List<String> statements,
    List<String> validation,
    ExperimentSizeOptions experimentSize,
    int seed) {
  /** It asks the planner least. What all advisors have in common is learned from it. */
  private static final String FAST_ADVISOR = "db2advis";

  private static final int BATCHES_TO_A_CHECKPOINT = 20;

  /** The workloads recur, so that the advice for them as they are is asked for once. */
  private static final int WORKLOADS = 300;

  /** Learns to write random perturbations, of any constraint. No advisor takes part. */
  private Policy pretrain(Function<String, ReferenceTree> trees) throws IOException {
    Policy policy = Policy.fresh(manager, Architecture.TRAP, vocabulary, random("pretraining"));
    int epsilon = ReferenceTree.USUAL_EPSILON;
    train(
        policy,
        "pretraining",
        experimentSize.pretraining(),
        "loss",
        number -> {
          Random random = random("pretraining", number);
          List<Trajectory> batch = new ArrayList<>();
          for (String sql : SeededRandom.some(statements, SelfCritic.BATCH, random)) {
            Constraint constraint = SeededRandom.of(List.of(Constraint.values()), random);
            Trajectory path = new Trajectory(vocabulary, trees.apply(sql), constraint, epsilon);
            PerturbationPlan.none(trees.apply(sql), constraint, epsilon)
                .drawn(random)
                .replay((walk, change) -> path.add(path.facing(walk), change));
            batch.add(path);
          }
          return policy.learn(batch, Collections.nCopies(batch.size(), 1.0), 0, random);
        },
        () -> {});
    return policy;
  }

  /**
   * Against the fast advisor. Of the pretrained network it takes only the encoder. Another column
   * pays only with the right values, so that is learned after them.
   */
  private Policy warmUp(Method method, Constraint constraint, UtilityEvaluator evaluator)
      throws IOException {
    Policy policy;
    if (constraint == Constraint.COLUMN_CONSISTENT) {
      policy = warmUp(method, Constraint.VALUE_ONLY, evaluator);
    } else {
      policy = Policy.fresh(manager, method.architecture(), vocabulary, random(method));
      if (method.isPretrained()) {
        try (Policy pretrained = pretrain(evaluator.session()::tree)) {
          policy.weights().take(pretrained.weights(), Network.ENCODER);
        }
      }
    }
    reinforce(
        new SelfCritic(
            policy,
            evaluator,
            TestConditions.usual(FAST_ADVISOR, constraint, experimentSize),
            method.hasLearnedUtility(),
            1),
        name("warm-up", constraint, method),
        experimentSize.warmUp());
    return policy;
  }

  /** Goes on from the warm-up, against the advisor under test. */
  Policy specialise(Method method, TestConditions conditions, UtilityEvaluator evaluator)
      throws IOException {
    Policy policy = warmUp(method, conditions.constraint(), evaluator);
    reinforce(
        new SelfCritic(policy, evaluator, conditions, method.hasLearnedUtility(), 2),
        name(
            evaluator.adviceCache().registry().key(conditions.advisor()),
            conditions.constraint(),
            method),
        experimentSize.training());
    return policy;
  }

  /**
   * Ends with the checkpoint that does best on the validation workloads, which may be the one that
   * it began with. All methods draw the same numbers. That evens out their luck, and lets them
   * share answers.
   */
  private void reinforce(SelfCritic critic, String name, int batches) throws IOException {
    TestConditions conditions = critic.conditions();
    List<List<String>> workloads =
        IntStream.range(0, experimentSize.validation())
            .mapToObj(i -> conditions.workload(validation, random("validation", i)))
            .toList();
    BestCheckpoint best =
        new BestCheckpoint(file(name), critic.policy().weights(), () -> critic.score(workloads));
    best.consider();
    train(
        critic.policy(),
        name,
        batches,
        "reward",
        number -> {
          Random random = random(conditions.constraint(), number);
          return critic.step(
              () -> conditions.workload(statements, random("training", random.nextInt(WORKLOADS))),
              random);
        },
        best::consider);
    best.restore();
  }

  private void train(
      Policy policy,
      String name,
      int batches,
      String figure,
      IntToDoubleFunction step,
      Runnable atCheckpoint)
      throws IOException {
    Path checkpoint = Path.of(file(name) + ".checkpoint");
    Weights weights = policy.weights();
    int start = weights.batches();
    weights.resume(checkpoint);
    Deadline clock = Deadline.after(Duration.ZERO);
    DoubleSummaryStatistics figures = new DoubleSummaryStatistics();
    for (int done = weights.batches() - start + 1; done <= batches; done++) {
      figures.accept(step.applyAsDouble(weights.batches()));
      weights.endBatch();
      if (done % BATCHES_TO_A_CHECKPOINT == 0 || done == batches) {
        Log.say(
            "%s: batch %d of %d, %s %.3f, %d s",
            file(name).getFileName(),
            done,
            batches,
            figure,
            figures.getAverage(),
            clock.elapsed().toSeconds());
        atCheckpoint.run();
        weights.save(checkpoint);
        figures = new DoubleSummaryStatistics();
      }
    }
  }

  private Random random(Object... purpose) {
    return experimentSize.random(seed, Arrays.toString(purpose));
  }

  private Path file(String name) {
    return folder.resolve(seed + "-" + name);
  }

  private static String name(String phase, Constraint constraint, Method method) {
    return (phase + "-" + constraint + "-" + method).toLowerCase(Locale.ROOT);
  }
}
