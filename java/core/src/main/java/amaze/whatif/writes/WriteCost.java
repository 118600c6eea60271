package amaze.whatif.writes;

import amaze.catalog.Bytes;
import amaze.text.Phrases;
import java.util.Optional;

/**
 * What one index is predicted to cost the writes, beside its table's other indexes of today.
 *
 * @param overhead the time that it adds, as a share of the time of the writes to its table
 * @param wal over all calls of the workload
 * @param walPerDay none if it is not known how long the workload took
 * @param lostHotShare of the table's updated rows, those that it keeps from being heap-only
 */
public record WriteCost(
    double overhead, Bytes wal, Optional<Bytes> walPerDay, double lostHotShare) {
  /** For an index's reason. */
  public String describe() {
    return "On its own it is predicted to add %s to the time of the table's writes, and %s."
            .formatted(
                Phrases.percent(overhead),
                walPerDay.map(bytes -> bytes + " of WAL a day").orElse(wal + " of WAL in all"))
        + (lostHotShare > 0
            ? " It keeps %s of the table's updates from being heap-only (HOT)."
                .formatted(Phrases.percent(lostHotShare))
            : "");
  }
}
