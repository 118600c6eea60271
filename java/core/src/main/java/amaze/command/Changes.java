package amaze.command;

import amaze.advisor.Budget;
import amaze.apply.Care;
import amaze.apply.Window;
import amaze.apply.Works;
import amaze.catalog.Bytes;
import amaze.host.AmazeException;
import amaze.host.SqlState;
import java.time.Duration;
import java.util.List;

/** What the commands that change indexes share: their options, their rows and their last word. */
final class Changes {
  static final List<String> OPTIONS =
      List.of("dry_run", "window", "lock_timeout", "patience", "max_lag", "min_free");

  /** Somebody is waiting for a call that is made by hand. */
  static final Duration PATIENCE = Duration.ofMinutes(1);

  private Changes() {}

  static Care care(Arguments options, Duration patience) {
    Budget free = Budget.parse("min_free", options.text("min_free").orElse("512MB"));
    if (free.percent()) {
      throw AmazeException.invalid("min_free cannot be a share", "Use a size such as '2GB'.");
    }
    return new Care(
        options.duration("lock_timeout").orElse(Duration.ofSeconds(5)),
        options.duration("patience").orElse(patience),
        options.duration("max_lag").orElse(Duration.ofMinutes(1)),
        free.resolve(() -> Bytes.ZERO),
        options.text("window").map(Window::parse),
        options.flag("dry_run"));
  }

  /** As in "2 built, 1 skipped". */
  static String summary(Works works) {
    return (works.care().dryRun() ? "[dry run] " : "") + works.journal().tally();
  }

  /** A script must be able to tell that something is left to do, so that ends in an error. */
  static Result finish(Works works, String summary, boolean complete) {
    if (!complete || works.journal().hasSetbacks()) {
      throw new AmazeException(
          SqlState.PUT_OFF,
          summary + works.journal().firstSetback().map(why -> " (" + why + ")").orElse(""),
          works.care().dryRun()
              ? "Not everything could be done if this were no dry run. Nothing was changed."
              : "Not everything could be done. What was done stays, and the next call goes on from there. See amaze.journal.");
    }
    works.events().notice(summary, null);
    return Result.of("action table_name index_name detail run_id", works.journal().outcomes());
  }
}
