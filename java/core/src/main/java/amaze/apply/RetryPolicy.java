package amaze.apply;

import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Tries a step again, with longer and longer pauses, for as long as the server is not ready for it.
 */
final class RetryPolicy {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(200);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
  private static final long NAP_MILLISECONDS = 50;

  private final DdlOptions ddlOptions;
  private final EventListener events;

  RetryPolicy(DdlOptions ddlOptions, EventListener events) {
    this.ddlOptions = ddlOptions;
    this.events = events;
  }

  /** What a step throws when it may succeed later. */
  static AmazeException notNow(String why) {
    return new AmazeException(SqlState.LOCK_NOT_AVAILABLE, why, null);
  }

  static AmazeException putOff(String why) {
    return new AmazeException(SqlState.PUT_OFF, why, null);
  }

  /**
   * Throws {@link #putOff} when patience has run out.
   *
   * @param objection a reason not to go on
   */
  void with(String name, Supplier<Optional<AmazeException>> objection, Runnable step) {
    Deadline end = Deadline.after(ddlOptions.patience());
    for (Duration pause = FIRST_PAUSE;
        ;
        pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE))) {
      try {
        raise(objection);
        step.run();
        return;
      } catch (AmazeException failure) {
        if (!failure.is(SqlState.LOCK_NOT_AVAILABLE, SqlState.DEADLOCK)) {
          throw failure;
        }
        if (end.passed()) {
          throw putOff(failure.message());
        }
        if (pause.equals(FIRST_PAUSE)) {
          events.notice(name + " must wait, because " + failure.message(), null);
        }
        events.progress("waiting to change " + name + ", because " + failure.message(), 0, 0);
        rest(Deadline.after(Collections.min(List.of(pause, end.remaining()))), objection);
      }
    }
  }

  static void rest(Deadline until, Supplier<Optional<AmazeException>> objection) {
    try {
      while (!until.passed()) {
        raise(objection);
        Thread.sleep(NAP_MILLISECONDS);
      }
    } catch (InterruptedException interrupted) {
      throw AmazeException.stopped();
    }
  }

  private static void raise(Supplier<Optional<AmazeException>> objection) {
    Optional<AmazeException> reason = objection.get();
    if (reason.isPresent()) {
      throw reason.get();
    }
  }
}
