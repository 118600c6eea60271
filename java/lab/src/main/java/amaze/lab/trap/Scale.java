package amaze.lab.trap;

import amaze.bench.Digest;
import amaze.host.AmazeException;
import java.util.Random;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/**
 * How much work goes into the experiments, as flags. It is counted, not timed, so that runs repeat.
 */
final class Scale {
  @Option(names = "--seed", paramLabel = "N", description = "Of every draw (default: 1).")
  private long seed = 1;

  @Option(
      names = "--pool",
      paramLabel = "N",
      description = "Statements to train on, and as many to test (default: 600).")
  private int pool = 600;

  @Option(
      names = "--statements",
      paramLabel = "N",
      description = "The most in one workload (default: 10).")
  private int statements = 10;

  @Option(
      names = "--timed",
      paramLabel = "N",
      description = "Workloads that are timed for the learned utility (default: 80).")
  private int timed = 80;

  @Option(names = "--pretraining", paramLabel = "N", description = "Its batches (default: 400).")
  private int pretraining = 400;

  @Option(
      names = "--training",
      paramLabel = "N",
      description = "Batches for each advisor and constraint (default: 60).")
  private int training = 60;

  @Option(
      names = "--tests",
      paramLabel = "N",
      description = "Workloads in each of the three test sets (default: 10).")
  private int tests = 10;

  void check() {
    if (Stream.of(pool, statements, timed - 1, pretraining, training, tests)
        .anyMatch(count -> count < 1)) {
      throw AmazeException.invalid(
          "a count is too small", "Give --timed at least 2, and the others at least 1.");
    }
  }

  /** The same for the same purpose, whatever was drawn before. */
  Random random(Object... purpose) {
    return new Random(Long.parseLong(Digest.of(seed, Digest.of(purpose)).substring(0, 15), 16));
  }

  /** What checkpoints depend on. They may be trained further, and be tested in any way. */
  String key() {
    return "seed-" + seed + "-" + Digest.of(pool, statements, timed, pretraining).substring(0, 6);
  }

  int pool() {
    return pool;
  }

  int statements() {
    return statements;
  }

  int timed() {
    return timed;
  }

  int pretraining() {
    return pretraining;
  }

  int training() {
    return training;
  }

  int tests() {
    return tests;
  }
}
