package amaze.lab;

import amaze.bench.Client;
import amaze.bench.Target;
import amaze.spi.AmazeException;
import picocli.CommandLine.Option;

/**
 * The flags by which statements and workloads are drawn. Training and the drift test share them.
 */
public final class WorkloadGenerationOptions {
  @Option(names = "--seed", paramLabel = "N", description = "Of every draw (default: 1).")
  private long seed = 1;

  @Option(
      names = "--pool",
      paramLabel = "N",
      description = "Drawn statements to train on, and as many to test (default: 600).")
  private int pool = 600;

  @Option(
      names = "--statements",
      paramLabel = "N",
      description = "The most in a workload of those, and three times the fewest (default: 12).")
  private int statements = 12;

  public void check() {
    if (pool < 1 || statements < 1) {
      throw AmazeException.invalid(
          "a count is too small", "Give --pool and --statements at least 1.");
    }
  }

  /** The statements to test are the same however many pools are drawn to train on. */
  public Corpus corpus(
      BenchmarkDatabase database, Target target, AdvisorSession session, int pools) {
    try (Client client = target.connect()) {
      return Corpus.of(
          database, client, session, pool, pools, SeededRandom.seeded(seed, "statements"));
    }
  }

  public long seed() {
    return seed;
  }

  public int pool() {
    return pool;
  }

  public int statements() {
    return statements;
  }
}
