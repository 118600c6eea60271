package amaze.lab.trap;

import amaze.bench.Digest;
import amaze.lab.SeededRandom;
import amaze.lab.WorkloadGenerationOptions;
import amaze.spi.AmazeException;
import java.util.Random;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * How much work goes into the experiments, as flags. It is counted, not timed, so that runs repeat.
 */
final class ExperimentSizeOptions {
  @Mixin private WorkloadGenerationOptions generation = new WorkloadGenerationOptions();

  @Option(
      names = "--seeds",
      paramLabel = "N",
      description = "How often all training and testing is done, with other draws (default: 3).")
  private int seeds = 3;

  @Option(
      names = "--timed",
      paramLabel = "N",
      description = "Workloads that are timed for the learned utility (default: 80).")
  private int timed = 80;

  @Option(names = "--pretraining", paramLabel = "N", description = "Its batches (default: 300).")
  private int pretraining = 300;

  @Option(
      names = "--warm-up",
      paramLabel = "N",
      description = "Batches against a fast advisor, for each constraint (default: 200).")
  private int warmUp = 200;

  @Option(
      names = "--training",
      paramLabel = "N",
      description = "Batches for each advisor and constraint (default: 40).")
  private int training = 40;

  @Option(
      names = "--validation",
      paramLabel = "N",
      description = "Workloads by which checkpoints are chosen (default: 16).")
  private int validation = 16;

  @Option(
      names = "--tests",
      paramLabel = "N",
      description = "Workloads to test, for each seed (default: 8).")
  private int tests = 8;

  @Option(
      names = "--executed",
      paramLabel = "N",
      description = "Those of them that are also run, for the last advisor (default: 2).")
  private int executed = 2;

  void check() {
    generation.check();
    if (Stream.of(seeds, timed - 1, pretraining, warmUp, training, validation, tests, executed + 1)
        .anyMatch(count -> count < 1)) {
      throw AmazeException.invalid(
          "a count is too small",
          "Give --timed at least 2, --executed at least 0, and the others at least 1.");
    }
  }

  WorkloadGenerationOptions generation() {
    return generation;
  }

  Random random(Object... purpose) {
    return SeededRandom.seeded(generation.seed(), purpose);
  }

  /** What the stored work depends on. It may be specialised further, and be tested in any way. */
  String key() {
    return "seed-"
        + generation.seed()
        + "-"
        + Digest.of(generation.pool(), timed, pretraining, warmUp, validation, statements())
            .substring(0, 6);
  }

  int statements() {
    return generation.statements();
  }

  int seeds() {
    return seeds;
  }

  int validation() {
    return validation;
  }

  int executed() {
    return executed;
  }

  int timed() {
    return timed;
  }

  int pretraining() {
    return pretraining;
  }

  int warmUp() {
    return warmUp;
  }

  int training() {
    return training;
  }

  int tests() {
    return tests;
  }
}
