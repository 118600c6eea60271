package amaze.advisor;

import amaze.catalog.Bytes;

/**
 * What a set of indexes must keep to.
 *
 * @param minSaving the share of workload time below which an index is not worth having
 * @param maxSteps how many steps a model may take: the paper's alpha
 */
public record Limits(Bytes budget, int maxIndexes, double minSaving, int maxSteps) {
  public static final double USUAL_MIN_SAVING = 0.001;
}
