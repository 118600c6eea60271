package amaze.autotune;

import amaze.apply.DdlJob;
import amaze.apply.Drop;
import amaze.apply.HiddenDrops;
import amaze.apply.RedesignApplier;
import amaze.apply.UserIndexDropper;
import amaze.db.Session;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Map;

/**
 * Shows a hidden index again once {@link MissedIndexes} finds it missed. It never drops anything.
 */
public final class Probation implements RedesignApplier.Watch {
  /** The call that hides indexes watches for this long, unless no statement runs for a while. */
  private static final Duration LONGEST_WATCH = Duration.ofMinutes(1);

  private static final Duration IDLE = Duration.ofSeconds(3);
  private static final Duration BETWEEN_READINGS = Duration.ofMillis(500);

  private final DdlJob job;
  private final MissedIndexes missed;

  public Probation(DdlJob job) {
    this.job = job;
    this.missed = new MissedIndexes(job.session());
  }

  /**
   * One look of the server's watcher, which runs beside any job. Says whether it has shown an
   * index.
   */
  public static boolean watch(Session session, EventListener events) {
    HiddenDrops hidden = new HiddenDrops(session);
    MissedIndexes missed = new MissedIndexes(session);
    Map<Drop, String> found = missed.among(hidden.all(), missed.counters());
    found.forEach((drop, why) -> hidden.showNeeded(drop, why, events));
    return !found.isEmpty();
  }

  @Override
  public ObjectNode counters() {
    return missed.counters();
  }

  @Override
  public void follow(Duration probation) {
    boolean waitsItOut = probation.compareTo(LONGEST_WATCH) <= 0;
    Deadline end = Deadline.after(waitsItOut ? probation : LONGEST_WATCH);
    Deadline idle = Deadline.after(IDLE);
    JsonNode last = counters();
    while (!end.passed()
        && (waitsItOut || !idle.passed())
        && !job.drops().in(Drop.State.HIDDEN).isEmpty()) {
      job.events().progress("watching the statements without the hidden indexes", 0, 0);
      job.pause(BETWEEN_READINGS);
      JsonNode now = counters();
      if (missed.hasRun(last, now)) {
        idle = Deadline.after(IDLE);
      }
      last = now;
      review(now);
    }
  }

  /** Looks at all indexes that are on probation. */
  public void review() {
    if (!job.drops().in(Drop.State.HIDDEN).isEmpty()) {
      review(counters());
    }
  }

  private void review(JsonNode now) {
    missed
        .among(job.drops().in(Drop.State.HIDDEN), now)
        .forEach((drop, why) -> new UserIndexDropper(job).show(drop, Drop.State.NEEDED, why));
  }
}
