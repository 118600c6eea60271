package amaze.apply;

import amaze.advisor.Budget;
import amaze.catalog.Bytes;
import amaze.spi.AmazeException;
import amaze.text.Arguments;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The limits within which indexes are built and dropped.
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
    boolean dryRun,
    TrialOptions trial) {
  public static final List<String> NAMES =
      List.of(
          "dry_run",
          "window",
          "lock_timeout",
          "patience",
          "max_lag",
          "min_free",
          "prove",
          "prove_limit");

  public DdlOptions asDryRun() {
    return new DdlOptions(lockTimeout, patience, maxLag, minFree, window, true, trial);
  }

  /** For a call that is made by hand, which somebody is waiting for. */
  public static DdlOptions parse(Arguments options) {
    return parse(options, Duration.ofMinutes(1));
  }

  public static DdlOptions parse(Arguments options, Duration defaultPatience) {
    Budget free = Budget.parse("min_free", options.text("min_free").orElse("512MB"));
    if (free.percent()) {
      throw AmazeException.invalid("min_free cannot be a share", "Use a size such as '2GB'.");
    }
    return new DdlOptions(
        options.duration("lock_timeout").orElse(Duration.ofSeconds(5)),
        options.duration("patience").orElse(defaultPatience),
        options.duration("max_lag").orElse(Duration.ofMinutes(1)),
        free.resolve(() -> Bytes.ZERO),
        options.text("window").map(MaintenanceWindow::parse),
        options.flag("dry_run"),
        TrialOptions.parse(options));
  }
}
