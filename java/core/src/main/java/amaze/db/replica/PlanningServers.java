package amaze.db.replica;

import amaze.db.Caller;
import amaze.db.Row;
import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Phrases;
import amaze.text.Resources;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Where users' SQL is planned, sampled and timed: in the session itself, or on the replicas of the
 * option plan_on. The catalog and the counters of writes are always read in the session itself.
 */
public final class PlanningServers {
  public static final String OPTION = "plan_on";

  /** A replica may need long to replay a large index, but not this long without any progress. */
  private static final Duration STALLED = Duration.ofSeconds(40);

  private static final Duration LONGEST_WAIT = Duration.ofMinutes(20);

  /** Longer than any call of a trial. */
  private static final Duration SILENCE = Duration.ofMinutes(30);

  /** The engine plans in two sessions at once. */
  private static final int MOST_REPLICAS = 2;

  private final Session session;
  private final Optional<Supplier<List<Replica>>> connect;
  private List<Replica> connected = List.of();

  private PlanningServers(Session session, Optional<Supplier<List<Replica>>> connect) {
    this.session = session;
    this.connect = connect;
  }

  public static PlanningServers own(Session session) {
    return new PlanningServers(session, Optional.empty());
  }

  /**
   * The first of these that can plan as the primary would. Their first use throws if none can:
   * whoever has asked to spare the primary would not want it used after all.
   *
   * @param wanted one without a conninfo is the name of a registered replica
   */
  public static PlanningServers of(Session session, List<Endpoint> wanted, EventListener events) {
    return wanted.isEmpty()
        ? own(session)
        : new PlanningServers(session, Optional.of(() -> usable(session, wanted, events)));
  }

  public boolean areReplicas() {
    return connect.isPresent();
  }

  public Session first() {
    return areReplicas() ? replicas().get(0).session() : session;
  }

  /** One more session, on another replica if there is one. */
  public Optional<Session> second() {
    return replicas().size() > 1 ? Optional.of(replicas().get(1).session()) : first().companion();
  }

  /**
   * A failure that has ended a run, in other words if it was a replica that was lost and not the
   * primary.
   */
  public AmazeException explain(AmazeException failure) {
    if (!failure.endsRun() || failure.is(SqlState.CANCELED)) {
      return failure;
    }
    return connected.stream()
        .filter(replica -> !answers(replica.session()) && answers(session))
        .findFirst()
        .map(
            replica ->
                new AmazeException(
                    SqlState.PUT_OFF,
                    "amaze has lost " + replica + ", on which it plans: " + failure.withoutValues(),
                    failure.hint().orElse("Repeat the call.")))
        .orElse(failure);
  }

  /** Until they have the indexes and the hidings that the primary has now. */
  public void awaitReplay() {
    for (Replica replica : replicas()) {
      Row replay = replica.awaitReplay(STALLED, Deadline.after(LONGEST_WAIT));
      if (replay.integer("bytes") > 0) {
        throw new AmazeException(
            SqlState.PUT_OFF,
            replica
                + " has not caught up with the primary"
                + replay.optional("cause").map(why -> ": " + why).orElse(""),
            "Repeat the call when it has, or name another replica in " + OPTION + ".");
      }
    }
  }

  private List<Replica> replicas() {
    if (connected.isEmpty()) {
      connected = connect.map(Supplier::get).orElse(List.of());
    }
    return connected;
  }

  private static List<Replica> usable(
      Session session, List<Endpoint> wanted, EventListener events) {
    session.requirePrimary("only the primary can have another server plan for it");
    List<Endpoint> endpoints =
        resolve(wanted, new ReplicaRegistry(session.database()).all(), events);
    ServerState own = ServerState.of(session.database());
    Caller caller = withPlannerSettings(session);
    List<Replica> usable = new ArrayList<>();
    for (Endpoint endpoint : endpoints) {
      if (usable.size() < MOST_REPLICAS) {
        Replica replica = new Replica(endpoint, session, own, caller, SILENCE, events);
        whyUnfit(replica, session, own)
            .ifPresentOrElse(
                why -> events.warning("amaze does not plan on " + replica + ", which " + why, null),
                () -> usable.add(replica));
      }
    }
    if (usable.isEmpty()) {
      throw new AmazeException(
          SqlState.MISSING_PREREQUISITE,
          "none of the replicas in " + OPTION + " can plan",
          "The warnings above say why. Name another replica, or leave the option out to plan on the primary.");
    }
    usable.forEach(replica -> replica.session().disableStatementTracking());
    return usable;
  }

  /** A schedule may still name one that was removed after a failover, so the others are enough. */
  private static List<Endpoint> resolve(
      List<Endpoint> wanted, List<Endpoint> registered, EventListener events) {
    List<Endpoint> known =
        wanted.stream()
            .flatMap(
                each ->
                    each.conninfo().isEmpty()
                        ? registered.stream().filter(other -> other.name().equals(each.name()))
                        : Stream.of(each))
            .toList();
    if (known.size() < wanted.size()) {
      // It is not quoted back, because it may be a conninfo with a password.
      List<String> names = registered.stream().map(Endpoint::name).toList();
      AmazeException unknown =
          AmazeException.invalid(
              OPTION + " names a replica that is not registered",
              names.isEmpty()
                  ? "Register it with amaze_replica_add(), and give its name."
                  : "The replicas are " + Phrases.some(names, 10) + ".");
      if (known.isEmpty()) {
        throw unknown;
      }
      events.warning(unknown);
    }
    return known;
  }

  private static boolean answers(Session server) {
    try {
      return server.database().exists("SELECT true");
    } catch (AmazeException failure) {
      return false;
    }
  }

  private static Optional<String> whyUnfit(Replica replica, Session primary, ServerState own) {
    if (replica.problem().isPresent()) {
      return replica.problem().map(Replica.Problem::what);
    }
    if (primary.isSuperuser() != replica.session().isSuperuser()
        || (!primary.isSuperuser() && !primary.role().equals(replica.session().role()))) {
      return Optional.of("has amaze log in as another role than " + Phrases.quoted(primary.role()));
    }
    if (primary.hasLibrary() && !replica.session().hasLibrary()) {
      return Optional.of("lacks amaze's library");
    }
    return Optional.of("does not preload amaze, and so hides no index")
        .filter(any -> own.row().isTrue("preloaded") && !replica.isPreloaded());
  }

  /** Those that shape a plan and that any role may change. */
  public static Map<String, String> plannerSettings(Session session) {
    Map<String, String> settings = new TreeMap<>();
    session
        .database()
        .row(Resources.sql(PlanningServers.class, "planner-settings.sql"))
        .json("settings")
        .forEachEntry((name, value) -> settings.put(name, value.asText()));
    return settings;
  }

  /** A replica's own settings could give other plans, and so other advice. */
  private static Caller withPlannerSettings(Session session) {
    Caller caller = session.caller();
    return new Caller(
        caller.role(),
        caller.pid(),
        caller.searchPath(),
        plannerSettings(session),
        caller.created());
  }
}
