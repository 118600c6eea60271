package amaze.cost;

import java.util.Arrays;

/** How often a plan, or a part of one, does each {@link Operation}. */
@SuppressWarnings("EnumOrdinal") // an array, since each node of each plan is priced
public final class Work {
  private final double[] counts = new double[Operation.values().length];

  private double blocks;

  Work addBlocks(double more) {
    blocks += more;
    return this;
  }

  /** The blocks that it touches, as pg_stat_statements would count them. They have no price. */
  public double blocks() {
    return blocks;
  }

  Work add(Operation operation, double count) {
    counts[operation.ordinal()] += count;
    return this;
  }

  Work multiply(double factor) {
    Arrays.setAll(counts, i -> counts[i] * factor);
    blocks *= factor;
    return this;
  }

  public double count(Operation operation) {
    return counts[operation.ordinal()];
  }
}
