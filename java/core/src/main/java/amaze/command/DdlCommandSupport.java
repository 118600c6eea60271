package amaze.command;

import amaze.advisor.Budget;
import amaze.apply.DdlJob;
import amaze.apply.DdlOptions;
import amaze.apply.MaintenanceWindow;
import amaze.catalog.Bytes;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import java.time.Duration;
import java.util.List;

/** What the commands that change indexes share: their options, their rows and their last word. */
final class DdlCommandSupport {
  static final List<String> OPTIONS =
      List.of("dry_run", "window", "lock_timeout", "patience", "max_lag", "min_free");

  /** Somebody is waiting for a call that is made by hand. */
  static final Duration PATIENCE = Duration.ofMinutes(1);

  private DdlCommandSupport() {}

  static DdlOptions care(Arguments options, Duration patience) {
    Budget free = Budget.parse("min_free", options.text("min_free").orElse("512MB"));
    if (free.percent()) {
      throw AmazeException.invalid("min_free cannot be a share", "Use a size such as '2GB'.");
    }
    return new DdlOptions(
        options.duration("lock_timeout").orElse(Duration.ofSeconds(5)),
        options.duration("patience").orElse(patience),
        options.duration("max_lag").orElse(Duration.ofMinutes(1)),
        free.resolve(() -> Bytes.ZERO),
        options.text("window").map(MaintenanceWindow::parse),
        options.flag("dry_run"));
  }

  /** As in "2 built, 1 skipped". */
  static String summary(DdlJob job) {
    return (job.care().dryRun() ? "[dry run] " : "") + job.journal().tally();
  }

  /** A script must be able to tell that something is left to do, so that ends in an error. */
  static Result finish(DdlJob job, String summary, boolean complete) {
    if (!complete || job.journal().hasSetbacks()) {
      throw new AmazeException(
          SqlState.PUT_OFF,
          summary + job.journal().firstSetback().map(why -> " (" + why + ")").orElse(""),
          job.care().dryRun()
              ? "Not everything could be done if this were no dry run. Nothing was changed."
              : "Not everything could be done. What was done stays, and the next call goes on from there. See amaze.journal.");
    }
    job.events().notice(summary, null);
    return Result.of("action table_name index_name detail run_id", job.journal().outcomes());
  }
}
