package amaze.apply;

import amaze.db.Prerequisite;
import amaze.db.Row;
import amaze.db.Session;
import amaze.history.History;
import amaze.host.AmazeException;
import amaze.host.Deadline;
import amaze.host.Events;
import amaze.host.SqlState;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.traffic.TrafficLog;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * What each call that changes indexes begins and ends with. It is the only one in its database, it
 * first finishes what an earlier one has left, and it reads pg_stat_statements before and after.
 */
public final class Works {
  private static final String AGAIN = "Call it again, which finishes or cleans up what was begun.";

  private final Session session;
  private final Care care;
  private final Events events;
  private final Optional<Deadline> closing;
  private final Ledger ledger;
  private final Journal journal;
  private final Instant began;
  private final Servers servers;
  private final Dropper dropper;
  private final TrafficLog trafficLog;
  private final DdlSession ddl;
  private final Patience patience;

  private Works(Session session, Care care, Events events) {
    this.session = session;
    this.care = care;
    this.events = events;
    this.closing = care.window().map(window -> window.closing(session.database()));
    this.ddl = new DdlSession(session, care, events);
    this.patience = new Patience(care, events);
    this.ledger = new Ledger(session, care.dryRun());
    this.began = ledger.now();
    this.journal = new Journal(session, events, care.dryRun());
    this.servers = new Servers(session.database(), care.dryRun());
    this.trafficLog = new TrafficLog(session, care.dryRun());
    this.dropper = new Dropper(this, ddl);
  }

  /** The history, where this session can change indexes and keep track of them. */
  public static History require(Session session) {
    if (session.isBorrowed()) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          "amaze cannot change indexes through a pooler",
          "Connect to the server itself. A concurrent build needs a session of its own.");
    }
    Prerequisite.ofServer(session.database()).stream()
        .filter(each -> !each.isAboutRecording())
        .forEach(Prerequisite::require);
    History history = History.open(session);
    history.requireBuilds();
    return history;
  }

  /** After {@link #require}. */
  public static Works run(Session session, Care care, Events events, Consumer<Works> job) {
    Works works = new Works(session, care, events);
    if (care.dryRun() && works.closing.filter(Deadline::passed).isPresent()) {
      events.notice(works.outsideWindow() + ", so this is what would be done within it", null);
    }
    try {
      boolean records =
          Prerequisite.ofServer(session.database()).stream().allMatch(Prerequisite::allowsReading);
      if (records) {
        works.endPeriod();
      }
      works.servers.observe(works.ledger);
      new Recovery(works).run();
      job.accept(works);
      if (records && works.journal.tookSteps()) {
        works.endPeriod();
      }
      return works;
    } catch (RuntimeException caught) {
      AmazeException failure = AmazeException.from(caught);
      throw failure.endsRun() || failure.is(SqlState.INTERNAL)
          ? new AmazeException(failure.sqlState(), failure.message(), AGAIN)
          : failure;
    }
  }

  public Session session() {
    return session;
  }

  public Care care() {
    return care;
  }

  public Events events() {
    return events;
  }

  public Ledger ledger() {
    return ledger;
  }

  public Journal journal() {
    return journal;
  }

  /** By the server's clock. */
  public Instant began() {
    return began;
  }

  public Servers servers() {
    return servers;
  }

  public Dropper dropper() {
    return dropper;
  }

  public Builder builder() {
    return new Builder(this, ddl, patience);
  }

  public TrafficLog trafficLog() {
    return trafficLog;
  }

  /** Whether the caller may change the indexes of this role's tables. */
  public boolean actsFor(String owner) {
    return session.hasRightsOf(session.caller().role(), owner);
  }

  /** A dry run never is, so that a night can be tried by day. */
  public boolean isOutsideWindow() {
    return closing.filter(Deadline::passed).isPresent() && !care.dryRun();
  }

  /** The words for that. There must be a window. */
  public String outsideWindow() {
    return "it is outside the window " + care.window().orElseThrow();
  }

  Patience patience() {
    return patience;
  }

  /** Under which the caller's own CREATE INDEX would be read, whoever reads it. */
  String searchPath() {
    return searchPath(session);
  }

  static String searchPath(Session session) {
    return session
        .caller()
        .searchPath()
        .replace("\"$user\"", Quoting.name(session.caller().role()));
  }

  /** Why no build may begin or go on. */
  Optional<AmazeException> objection() {
    if (events.stop().isRequested()) {
      return Optional.of(new AmazeException(SqlState.CANCELED, "the call was canceled", null));
    }
    return isOutsideWindow() ? Optional.of(Patience.putOff(outsideWindow())) : Optional.empty();
  }

  private void endPeriod() {
    String source = "SELECT source FROM amaze.traffic_reading";
    List<Row> before = session.database().query(source);
    trafficLog
        .endPeriod(
            ledger.present().stream()
                .flatMap(build -> build.gains().keySet().stream())
                .collect(Collectors.toSet()))
        .ifPresent(
            failure ->
                events.warning(
                    "pg_stat_statements could not be read: " + failure.withoutValues(),
                    failure.hint().orElse(null)));
    if (!session.database().query(source).equals(before)) {
      // pg_stat_statements was reset, so a statement that scanned an index may be lost.
      ledger
          .present()
          .forEach(build -> ledger.update(build, Json.object().putNull("entries_read")));
    }
  }
}
