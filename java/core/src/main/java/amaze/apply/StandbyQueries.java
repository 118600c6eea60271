package amaze.apply;

import amaze.db.Database;
import amaze.db.Row;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.text.Phrases;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * Waits for the queries on standbys that a drop would cancel. Such a query holds a lock on every
 * index of its tables, and the standby must take the lock from it to replay the drop.
 *
 * <p>With hot_standby_feedback a standby reports its oldest snapshot, or the next transaction id if
 * it has none. So amaze commits a transaction, and waits until the reported xmin has passed it.
 */
final class StandbyQueries {
  /** A standby reports every 10 s by default, so a shorter wait would fail on an idle one. */
  private static final Duration SHORTEST_WAIT = Duration.ofSeconds(12);

  private static final Duration PAUSE = Duration.ofMillis(250);

  /** For this long a report counts as current. */
  private static final Duration CURRENT = Duration.ofSeconds(2);

  private final Database database;
  private final Servers servers;
  private final Duration patience;
  private final EventListener events;
  private Deadline clearUntil = Deadline.after(Duration.ZERO);

  /** The transaction that an earlier wait of this call has given up on. */
  private Optional<String> givenUpOn = Optional.empty();

  StandbyQueries(Database database, Servers servers, DdlOptions ddlOptions, EventListener events) {
    this.database = database;
    this.servers = servers;
    this.patience = Collections.max(List.of(ddlOptions.patience(), SHORTEST_WAIT));
    this.events = events;
  }

  boolean areReported() {
    return servers.standbys().stream().anyMatch(StandbyQueries::sendsFeedback);
  }

  /** The replicas whose queries the primary cannot see. */
  Collection<String> unreported() {
    return areReported()
        ? servers.standbys().stream()
            .filter(standby -> !sendsFeedback(standby))
            .map(standby -> standby.text("name"))
            .toList()
        : servers.replicas();
  }

  /** Until the queries that run now have ended. Throws {@link RetryPolicy#putOff}. */
  void awaitRunning(String index) {
    await(index, false);
  }

  /** The same, unless a wait has only just ended. */
  void awaitLong(String index) {
    if (clearUntil.passed()) {
      await(index, false);
    }
  }

  /** Until no query is older than a moment, for a drop that later queries cannot be kept from. */
  void awaitIdle(String index) {
    await(index, true);
  }

  private void await(String index, boolean laterOnesToo) {
    if (!areReported()) {
      return;
    }
    Optional<String> still = givenUpOn.flatMap(this::behind);
    if (still.isPresent()) {
      throw RetryPolicy.putOff(still.get());
    }
    Deadline end = Deadline.after(patience);
    Deque<String> markers = new ArrayDeque<>(List.of(commit()));
    boolean told = false;
    for (Optional<String> why = behind(markers.getFirst());
        why.isPresent();
        why = behind(markers.getFirst())) {
      if (end.passed() || events.stop().isRequested()) {
        givenUpOn = Optional.of(markers.getFirst());
        throw RetryPolicy.putOff(why.get());
      }
      if (!told && end.elapsed().compareTo(SHORTEST_WAIT) > 0) {
        told = true;
        events.notice(index + " must wait, because " + why.get(), null);
      }
      events.progress("waiting for the queries on standbys before dropping " + index, 0, 0);
      RetryPolicy.rest(Deadline.after(PAUSE), Optional::<AmazeException>empty);
      if (laterOnesToo) {
        markers.addLast(commit());
        if (markers.size() > CURRENT.dividedBy(PAUSE)) {
          markers.removeFirst();
        }
      }
    }
    clearUntil = Deadline.after(CURRENT);
  }

  private String commit() {
    return database.row("SELECT pg_current_xact_id()::xid AS id").text("id");
  }

  /** Names the standbys that may have a snapshot from before this transaction's end. */
  private Optional<String> behind(String marker) {
    List<String> names =
        servers.standbys().stream()
            .filter(StandbyQueries::sendsFeedback)
            .filter(standby -> !follows(standby.integer("snapshot_xmin"), Long.parseLong(marker)))
            .map(standby -> standby.text("name"))
            .toList();
    String why = "the drop could cancel a query on a replica (%s), which reports an old snapshot";
    return names.isEmpty() ? Optional.empty() : Optional.of(why.formatted(Phrases.some(names, 3)));
  }

  /** Transaction ids wrap around, as an int does. */
  static boolean follows(long transaction, long other) {
    return (int) (transaction - other) > 0;
  }

  private static boolean sendsFeedback(Row standby) {
    return standby.optional("snapshot_xmin").isPresent();
  }
}
