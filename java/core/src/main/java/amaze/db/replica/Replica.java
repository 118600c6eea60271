package amaze.db.replica;

import amaze.db.Caller;
import amaze.db.Prerequisite;
import amaze.db.Row;
import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Phrases;
import amaze.text.Resources;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One replica during one request. No failure of it ends the request. */
public final class Replica {
  /** What amaze has found at its address. */
  public enum State {
    OK,
    /** Its figures count, but it may lack the latest indexes. */
    LAGGING,
    DOWN,
    /** It answers, but has no pg_stat_statements to read. */
    UNREADABLE,
    PROMOTED,
    FOREIGN,
    /** It is the primary, or a replica that has another name too. No figures are missing. */
    DUPLICATE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * Why a replica is not {@link State#OK}.
   *
   * @param what continues a sentence whose subject is the replica
   */
  public record Problem(State state, String what, String fix) {}

  private static final Duration USUAL_LAG = Duration.ofSeconds(2);
  private static final long POLL_MILLISECONDS = 20;
  private static final String RESET =
      "SELECT extract(epoch FROM stats_reset) AS reset FROM %s.pg_stat_statements_info";

  private final Endpoint endpoint;
  private final Session primary;
  private final EventListener events;
  private @Nullable Session session;
  private @Nullable ServerState server;
  private @Nullable Problem problem;
  private String statementCounters = "";
  private Optional<Long> lagBytes = Optional.empty();

  /** Connects and looks at it. Throws only for a conninfo that can never work. */
  Replica(
      Endpoint endpoint,
      Session primary,
      ServerState own,
      Caller caller,
      Duration silence,
      EventListener events) {
    this.endpoint = endpoint;
    this.primary = primary;
    this.events = events;
    try {
      Session opened =
          primary.elsewhere(
              endpoint.request(own.row().text("dbname"), primary.role(), silence), caller);
      session = opened;
      server = ServerState.of(opened.database());
      problem = examine(opened, server, own).orElse(null);
    } catch (AmazeException failure) {
      if (failure.is(SqlState.INVALID_PARAMETER)) {
        throw failure;
      }
      problem = down(failure);
    }
  }

  /** One to which there is no way. */
  Replica(Endpoint endpoint, Session primary, AmazeException failure, EventListener events) {
    this.endpoint = endpoint;
    this.primary = primary;
    this.events = events;
    this.problem = down(failure);
  }

  public Endpoint endpoint() {
    return endpoint;
  }

  public String name() {
    return endpoint.name();
  }

  public State state() {
    return problem().map(Problem::state).orElse(State.OK);
  }

  public Optional<Problem> problem() {
    return Optional.ofNullable(problem);
  }

  /** As in: the replica "east" lags by 12 kB. */
  public String describe() {
    return this + " " + problem().map(Problem::what).orElse("is read with the primary");
  }

  /** The WAL that it had not replayed when amaze last looked. */
  public Optional<Long> lagBytes() {
    return lagBytes;
  }

  public boolean isReadable() {
    return state() == State.OK || state() == State.LAGGING;
  }

  /** Whether it may use an index in a way that its figures do not show now. */
  public boolean lacksFigures() {
    return state() != State.OK && state() != State.DUPLICATE;
  }

  /** Whether it has amaze in shared_preload_libraries. It must have answered. */
  public boolean isPreloaded() {
    return server().orElseThrow().row().isTrue("preloaded");
  }

  /** Whether track_counts is on there. It must have answered. */
  public boolean isCounting() {
    return server().orElseThrow().row().isTrue("counting");
  }

  /** None if it cannot be read. After a failure it counts as down, with a warning. */
  public <T> Optional<T> read(Function<Session, T> work) {
    if (session == null || !isReadable()) {
      return Optional.empty();
    }
    try {
      return Optional.of(work.apply(session));
    } catch (AmazeException failure) {
      problem = down(failure);
      warn();
      return Optional.empty();
    }
  }

  @Override
  public String toString() {
    return "the replica " + Phrases.quoted(name());
  }

  Optional<ServerState> server() {
    return Optional.ofNullable(server);
  }

  /** These two change when the counters of scans or of statements are lost. */
  String scanCounters() {
    return server().orElseThrow().row().text("scan_counters");
  }

  String statementCounters() {
    return statementCounters;
  }

  /** For work that cannot go on without it. It must have answered. */
  Session session() {
    return Optional.ofNullable(session).orElseThrow();
  }

  void noteDuplicateOf(Replica other) {
    problem =
        new Problem(
            State.DUPLICATE,
            "is the same server as " + other,
            "Remove one with amaze_replica_drop().");
  }

  void warn() {
    problem().ifPresent(its -> events.warning(describe(), its.fix()));
  }

  /**
   * Waits until it has replayed what the primary has committed by now.
   *
   * @param stalled how long to wait without any progress
   * @return the last row of replay.sql
   */
  Row awaitReplay(Duration stalled, Deadline end) {
    String position = primary.database().row("SELECT pg_current_wal_flush_lsn() AS at").text("at");
    Deadline patience = Deadline.after(stalled);
    for (long earlier = Long.MAX_VALUE; ; ) {
      Row replay = session().database().row(Resources.sql(Replica.class, "replay.sql"), position);
      long bytes = replay.integer("bytes");
      lagBytes = Optional.of(bytes);
      if (bytes < earlier) {
        patience = Deadline.after(stalled);
      }
      if (bytes == 0 || patience.passed() || end.passed() || events.stop().isRequested()) {
        return replay;
      }
      earlier = bytes;
      events.progress("waiting for " + this, 0, 0);
      try {
        Thread.sleep(POLL_MILLISECONDS);
      } catch (InterruptedException interrupted) {
        throw AmazeException.stopped();
      }
    }
  }

  private Optional<Problem> examine(Session opened, ServerState its, ServerState own) {
    String remove =
        endpoint.registered() ? "remove it with amaze_replica_drop()." : "leave it out.";
    if (!its.shares("database", own)) {
      return Optional.of(
          new Problem(
              State.FOREIGN,
              "belongs to another cluster",
              "Name a standby of this server, or " + remove));
    }
    if (its.shares("started", own)) {
      return Optional.of(
          new Problem(
              State.DUPLICATE,
              "is the primary itself",
              "If it has been promoted, " + remove + " Otherwise name a standby's host or port."));
    }
    if (!its.row().isTrue("standby")) {
      return Optional.of(
          new Problem(
              State.PROMOTED,
              "has been promoted, and no longer follows this server",
              "Run amaze on the new primary. Or make it a standby again, or " + remove));
    }
    if (hasDiverged(its)) {
      return Optional.of(
          new Problem(
              State.FOREIGN,
              "does not follow this server",
              "If this server is a restored copy, "
                  + remove
                  + " After a failover, let the replica follow the new primary."));
    }
    Optional<Prerequisite> missing =
        opened.prerequisites().stream()
            .filter(each -> each.isAboutRecording() && !each.ok())
            .findFirst();
    if (missing.isPresent()) {
      return Optional.of(
          new Problem(
              State.UNREADABLE,
              "cannot be read: " + missing.get().detail(),
              "Give it the primary's shared_preload_libraries and pg_stat_statements.track."));
    }
    statementCounters =
        opened.database().row(RESET.formatted(opened.schemaOf("pg_stat_statements"))).text("reset");
    // A replica on shared storage has no position of its own.
    return AmazeException.attempt(() -> awaitReplay(USUAL_LAG, Deadline.after(USUAL_LAG)))
        .filter(replay -> replay.integer("bytes") > 0)
        .flatMap(replay -> replay.optional("cause"))
        .map(
            cause ->
                new Problem(
                    State.LAGGING,
                    "lags by "
                        + Phrases.count(lagBytes.orElseThrow(), "byte", "bytes")
                        + " of WAL, and "
                        + cause,
                    "amaze drops no index for want of use until it has caught up."));
  }

  /**
   * A physical copy of a cluster has the same identifier, and a copy of the registered replicas.
   */
  private boolean hasDiverged(ServerState its) {
    return primary
        .database()
        .row(
            Resources.sql(Replica.class, "diverged.sql"),
            its.row().optional("timeline").orElse(null),
            its.row().optional("replayed").orElse(null))
        .isTrue("diverged");
  }

  private Problem down(AmazeException failure) {
    if (events.stop().isRequested()) {
      throw failure;
    }
    return new Problem(
        State.DOWN,
        "cannot be read: " + failure.message(),
        failure.hint().filter(any -> session == null).map(hint -> hint + " ").orElse("")
            + "amaze drops no index for want of use until the replica is back"
            + (endpoint.registered() ? ", or is removed with amaze_replica_drop()." : "."));
  }
}
