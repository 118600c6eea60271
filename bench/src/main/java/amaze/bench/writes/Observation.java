package amaze.bench.writes;

import amaze.whatif.writes.WriteWork;

/**
 * What the indexes of a case have cost, and the work that amaze expected. All are for one row.
 *
 * @param plainNanoseconds the time without those indexes
 */
record Observation(
    String name,
    double plainNanoseconds,
    double addedNanoseconds,
    double addedWal,
    WriteWork work) {
  /** The share of the throughput that this much more time takes away. */
  double loss(double nanoseconds) {
    return nanoseconds / (plainNanoseconds + nanoseconds);
  }
}
