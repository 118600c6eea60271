package amaze.db.replica;

import amaze.db.Row;
import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The replicas whose statements, sampled calls and index scans count with a session's own. They are
 * connected to when they are first needed. A standby has none.
 */
public final class Replicas {
  /** Each query ends sooner, so only a replica that has gone silent meets it. */
  private static final Duration SILENCE = Session.STATEMENT_TIMEOUT.multipliedBy(2);

  private final Session session;
  private final List<Endpoint> given;
  private final Optional<EventListener> events;
  private @Nullable List<Replica> all;
  private Map<String, Row> remembered = Map.of();

  /** The registered ones, and these. */
  public Replicas(Session session, List<Endpoint> given, EventListener events) {
    this(session, given, Optional.of(events));
    if (!given.isEmpty()) {
      session.requirePrimary("the figures of other replicas count only on the primary");
    }
  }

  private Replicas(Session session, List<Endpoint> given, Optional<EventListener> events) {
    this.session = session;
    this.given = given;
    this.events = events;
  }

  public static Replicas none(Session session) {
    return new Replicas(session, List.of(), Optional.empty());
  }

  /** The first call warns of each that has a problem, or has lost its counters. */
  public List<Replica> all() {
    if (all == null) {
      examined().forEach(this::warnOf);
    }
    return examined();
  }

  /** The same without warnings, for a command that lists the problems. */
  public List<Replica> examined() {
    if (all == null) {
      all = events.filter(any -> !session.isStandby()).map(this::connect).orElse(List.of());
    }
    return all;
  }

  /** The answers of those that can be read. */
  public <T> List<T> read(Function<Session, T> work) {
    return all().stream().flatMap(replica -> replica.read(work).stream()).toList();
  }

  /** The same after the answer of the session itself. */
  public <T> List<T> readWithPrimary(Function<Session, T> work) {
    return Stream.concat(Stream.of(work.apply(session)), read(work).stream()).toList();
  }

  /** Why some replica's figures are missing just now, if they are. */
  public Optional<String> whyIncomplete() {
    return all().stream().filter(Replica::lacksFigures).findFirst().map(Replica::describe);
  }

  /** Why scans may be missing for good from the counters since {@link #remember}, if they may. */
  public Optional<String> whyDiscontinued() {
    return all().stream()
        .filter(Replica::isReadable)
        .flatMap(replica -> whyDiscontinued(replica).stream())
        .findFirst();
  }

  /** Whether a replica's pg_stat_statements has been reset since {@link #remember}. */
  public boolean haveLostStatements() {
    return all().stream().anyMatch(this::hasLostStatements);
  }

  /** As they are now. */
  public Standbys standbys() {
    return new Standbys(
        session.database(),
        all(),
        replica ->
            Optional.ofNullable(remembered.get(replica.name()))
                .map(row -> Json.texts(row.json("known_as")))
                .orElse(List.of()));
  }

  /** Stores which counters each of these has, for a later call to compare with. */
  public void remember(List<Replica> some) {
    if (some.stream().anyMatch(Replica::isReadable)) {
      Standbys standbys = standbys();
      ReplicaRegistry registry = new ReplicaRegistry(session.database());
      some.stream()
          .filter(Replica::isReadable)
          .forEach(each -> registry.remember(each, standbys.nameOf(each).stream().toList()));
    }
  }

  /** One more, with a warning if it has a problem. Throws if its conninfo can never work. */
  public Replica add(Endpoint endpoint) {
    List<Replica> others = examined();
    ServerState own = ServerState.of(session.database());
    Replica added =
        new Replica(endpoint, session, own, session.caller(), SILENCE, events.orElseThrow());
    join(added, others);
    added.warn();
    return added;
  }

  private List<Replica> connect(EventListener listener) {
    ReplicaRegistry registry = new ReplicaRegistry(session.database());
    List<Endpoint> endpoints = new ArrayList<>(registry.all());
    endpoints.addAll(given);
    List<Replica> replicas = new ArrayList<>();
    if (endpoints.isEmpty()) {
      return replicas;
    }
    remembered = registry.remembered();
    ServerState own = ServerState.of(session.database());
    for (Endpoint endpoint : endpoints) {
      try {
        join(new Replica(endpoint, session, own, session.caller(), SILENCE, listener), replicas);
      } catch (AmazeException failure) {
        if (!endpoint.registered() || !failure.is(SqlState.INVALID_PARAMETER)) {
          throw failure;
        }
        replicas.add(new Replica(endpoint, session, failure, listener));
      }
    }
    return replicas;
  }

  /** A server counts once. That a command line repeats a registered one is no mistake. */
  private static void join(Replica replica, List<Replica> others) {
    Optional<Replica> same =
        others.stream()
            .filter(other -> other.isReadable() && replica.isReadable())
            .filter(
                other ->
                    other.server().orElseThrow().shares("started", replica.server().orElseThrow()))
            .findFirst();
    same.ifPresent(replica::noteDuplicateOf);
    if (same.isEmpty() || replica.endpoint().registered()) {
      others.add(replica);
    }
  }

  private void warnOf(Replica replica) {
    replica.warn();
    boolean scans = hasLostScans(replica);
    if (scans || hasLostStatements(replica)) {
      events
          .orElseThrow()
          .warning(
              replica + " has had its statistics reset, or has lost them in a crash",
              scans
                  ? "An index counts as unused only after a whole period with all scans counted."
                  : "Its calls between amaze's last reading and the reset are lost.");
    }
  }

  private Optional<String> whyDiscontinued(Replica replica) {
    if (!replica.isCounting()) {
      return Optional.of("track_counts is off on " + replica);
    }
    if (earlier(replica, "scan_counters").isEmpty()) {
      return Optional.of("amaze had not yet seen the counters of " + replica);
    }
    return Optional.of("the counters of " + replica + " were reset, or lost in a crash")
        .filter(any -> hasLostScans(replica));
  }

  private boolean hasLostScans(Replica replica) {
    return earlier(replica, "scan_counters")
        .filter(old -> !old.equals(replica.scanCounters()))
        .isPresent();
  }

  private boolean hasLostStatements(Replica replica) {
    return earlier(replica, "statement_counters")
        .filter(old -> !old.equals(replica.statementCounters()))
        .isPresent();
  }

  private Optional<String> earlier(Replica replica, String column) {
    return Optional.ofNullable(remembered.get(replica.name()))
        .filter(any -> replica.isReadable())
        .flatMap(row -> row.optional(column));
  }
}
