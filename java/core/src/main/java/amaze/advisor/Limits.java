package amaze.advisor;

import amaze.catalog.Bytes;

/**
 * What a set of indexes must keep to.
 *
 * @param minSaving the share of workload time below which an index is not worth having
 * @param countsSmallGains whether an index may save less than that if it outweighs its own cost
 * @param maxSteps how many steps a model may take: the paper's alpha
 */
public record Limits(
    Bytes budget,
    int maxIndexes,
    double minSaving,
    boolean countsSmallGains,
    WriteLimit writes,
    int maxSteps) {
  public static final double USUAL_MIN_SAVING = 0.001;

  public Limits with(Bytes other) {
    return new Limits(other, maxIndexes, minSaving, countsSmallGains, writes, maxSteps);
  }

  public Limits with(WriteLimit other) {
    return new Limits(budget, maxIndexes, minSaving, countsSmallGains, other, maxSteps);
  }
}
