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

/**
 * Where users' SQL is planned, sampled and timed: in the session itself, or on the replicas of the
 * option plan_on. The catalog and the counters of writes are always read in the session itself.
 */
public final class PlanningServers {
  public static final String OPTION = "plan_on";

  /** A replica may need long to replay a large index, but not this long without any progress. */
  private static final Duration STALLED = Duration.ofSeconds(40);

  private static final Duration LONGEST_WAIT = Duration.ofMinutes(20);

  /** The engine plans in two sessions at once. */
  private static final int MOST_REPLICAS = 2;

  private final Session session;
  private final List<Replica> replicas;

  private PlanningServers(Session session, List<Replica> replicas) {
    this.session = session;
    this.replicas = replicas;
  }

  public static PlanningServers own(Session session) {
    return new PlanningServers(session, List.of());
  }

  /**
   * The first of these that can plan as the primary would. Throws if none can: whoever has asked to
   * spare the primary would not want it used after all.
   *
   * @param wanted one without a conninfo is the name of a registered replica
   */
  public static PlanningServers of(Session session, List<Endpoint> wanted, EventListener events) {
    if (wanted.isEmpty()) {
      return own(session);
    }
    session.requirePrimary("only the primary can have another server plan for it");
    List<Endpoint> registered = new ReplicaRegistry(session.database()).all();
    List<Endpoint> endpoints = wanted.stream().map(each -> resolve(each, registered)).toList();
    ServerState own = ServerState.of(session.database());
    Caller caller = withPlannerSettings(session);
    List<Replica> usable = new ArrayList<>();
    for (Endpoint endpoint : endpoints) {
      if (usable.size() < MOST_REPLICAS) {
        Replica replica = new Replica(endpoint, session, own, caller, events);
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
    return new PlanningServers(session, usable);
  }

  public boolean areReplicas() {
    return !replicas.isEmpty();
  }

  public Session first() {
    return areReplicas() ? replicas.get(0).session() : session;
  }

  /** One more session, on another replica if there is one. */
  public Optional<Session> second() {
    return replicas.size() > 1 ? Optional.of(replicas.get(1).session()) : first().companion();
  }

  /** Until they have the indexes and the hidings that the primary has now. */
  public void awaitReplay() {
    for (Replica replica : replicas) {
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

  private static Endpoint resolve(Endpoint wanted, List<Endpoint> registered) {
    if (!wanted.conninfo().isEmpty()) {
      return wanted;
    }
    // It is not quoted back, because it may be a conninfo with a password.
    List<String> names = registered.stream().map(Endpoint::name).toList();
    return registered.stream()
        .filter(each -> each.name().equals(wanted.name()))
        .findFirst()
        .orElseThrow(
            () ->
                AmazeException.invalid(
                    OPTION + " names a replica that is not registered",
                    names.isEmpty()
                        ? "Register it with amaze_replica_add(), and give its name."
                        : "The replicas are " + Phrases.some(names, 10) + "."));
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

  /** A replica's own settings could give other plans, and so other advice. */
  private static Caller withPlannerSettings(Session session) {
    Map<String, String> settings = new TreeMap<>();
    session
        .database()
        .row(Resources.sql(PlanningServers.class, "planner-settings.sql"))
        .json("settings")
        .forEachEntry((name, value) -> settings.put(name, value.asText()));
    Caller caller = session.caller();
    return new Caller(caller.role(), caller.pid(), caller.searchPath(), settings, caller.created());
  }
}
