package amaze.apply;

import amaze.catalog.Bytes;
import java.time.Duration;
import java.util.Optional;

/**
 * How gently indexes are changed.
 *
 * @param lockTimeout the longest wait for a table's lock
 * @param patience how long one index is tried again before it is put off
 * @param minFree what must be left on the disk after a build
 */
public record DdlOptions(
    Duration lockTimeout,
    Duration patience,
    Duration maxLag,
    Bytes minFree,
    Optional<MaintenanceWindow> window,
    boolean dryRun) {}
