package amaze.cost;

/** How often a plan, or a part of one, does each {@link Operation}. */
@SuppressWarnings("EnumOrdinal") // an array, since each node of each plan is priced
public final class Work {
  private final double[] counts = new double[Operation.values().length];

  Work add(Operation operation, double count) {
    counts[operation.ordinal()] += count;
    return this;
  }

  public double count(Operation operation) {
    return counts[operation.ordinal()];
  }
}
