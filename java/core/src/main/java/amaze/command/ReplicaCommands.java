package amaze.command;

import amaze.apply.Servers;
import amaze.db.Prerequisite;
import amaze.db.Session;
import amaze.db.replica.Endpoint;
import amaze.db.replica.Replica;
import amaze.db.replica.ReplicaRegistry;
import amaze.history.History;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Arguments;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.workload.Sampler;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** amaze_replica_add, amaze_replica_drop and amaze_replica_list, and their rows of amaze_check. */
final class ReplicaCommands {
  private static final String COLUMNS = "name conninfo state lag_bytes detail";

  private ReplicaCommands() {}

  static Command add(Arguments arguments) {
    arguments.options();
    String name = name(arguments);
    String conninfo = arguments.text("conninfo").orElse("");
    return (session, events) -> {
      ReplicaRegistry registry = toChange(session);
      if (find(registry, name).isPresent()) {
        throw new AmazeException(
            SqlState.DUPLICATE_OBJECT,
            "the replica " + Phrases.quoted(name) + " is registered already",
            "Choose another name, or remove that one with amaze_replica_drop().");
      }
      Endpoint endpoint = new Endpoint(name, conninfo, true);
      Replica replica = session.replicas().add(endpoint);
      registry.add(endpoint);
      session.replicas().remember(List.of(replica));
      unpreloaded(session, replica)
          .ifPresent(its -> events.warning(its.detail(), its.fix().orElse(null)));
      return Result.of(COLUMNS, List.of(row(replica)));
    };
  }

  static Command drop(Arguments arguments) {
    arguments.options();
    String name = name(arguments);
    return (session, events) -> {
      ReplicaRegistry registry = toChange(session);
      Endpoint endpoint =
          find(registry, name)
              .orElseThrow(
                  () ->
                      new AmazeException(
                          SqlState.UNDEFINED_OBJECT,
                          "the replica " + Phrases.quoted(name) + " is not registered",
                          "amaze_replica_list() has the names."));
      registry.drop(name);
      return Result.of(COLUMNS, List.of(row(endpoint).put("state", "dropped")));
    };
  }

  static Command list(Arguments arguments) {
    arguments.options();
    return (session, events) -> {
      History.open(session);
      return Result.of(
          COLUMNS,
          session.isStandby()
              ? new ReplicaRegistry(session.database())
                  .all().stream().map(ReplicaCommands::row).toList()
              : session.replicas().examined().stream().map(ReplicaCommands::row).toList());
    };
  }

  /** A standby that is not registered is no fault: amaze then only drops less. */
  static List<Prerequisite> check(Session session) {
    List<Prerequisite> rows = new ArrayList<>();
    for (Replica replica : session.replicas().examined()) {
      Prerequisite row =
          new Prerequisite(
              "replica " + replica.name(),
              replica.describe(),
              replica.problem().map(Replica.Problem::fix));
      rows.add(row.ok() ? unpreloaded(session, replica).orElse(row) : row);
    }
    List<String> others = session.isStandby() ? List.of() : Servers.unregistered(session);
    if (!others.isEmpty()) {
      rows.add(
          Prerequisite.met(
              "standbys",
              "not registered: "
                  + Phrases.some(others, 20)
                  + ". Until amaze_replica_add() has each, amaze does not see its statements, and retires no index"));
    }
    return rows;
  }

  private static Optional<Prerequisite> unpreloaded(Session session, Replica replica) {
    return Optional.of(replica)
        .filter(
            any -> replica.isReadable() && !replica.isPreloaded() && Sampler.isPreloaded(session))
        .map(
            any ->
                new Prerequisite(
                    "replica " + replica.name(),
                    replica + " does not preload amaze, so it samples no call and hides no index",
                    Optional.of("Add amaze to its shared_preload_libraries and restart it.")));
  }

  /** It is not quoted back, because the arguments may have been swapped. */
  private static String name(Arguments arguments) {
    return arguments
        .text("name")
        .filter(
            name ->
                name.matches("[^=\\p{Cntrl}]{1,200}") && !name.isBlank() && !name.contains("://"))
        .orElseThrow(
            () ->
                AmazeException.invalid(
                    "invalid name for a replica",
                    "Use up to 200 characters, without \"=\" or \"://\". The connection comes after the name."));
  }

  private static ReplicaRegistry toChange(Session session) {
    String superuser = "SELECT FROM pg_roles WHERE rolname = ?::name AND rolsuper";
    if (!session.database().exists(superuser, session.caller().role())) {
      throw new AmazeException(
          SqlState.NO_PRIVILEGE,
          "only a superuser may register or remove a replica",
          "Without one, give the amaze command each replica with --replica.");
    }
    session.requirePrimary("a standby cannot change the registered replicas");
    History.open(session).requireBuilds();
    return new ReplicaRegistry(session.database());
  }

  private static Optional<Endpoint> find(ReplicaRegistry registry, String name) {
    return registry.all().stream().filter(each -> each.name().equals(name)).findFirst();
  }

  private static ObjectNode row(Replica replica) {
    return row(replica.endpoint())
        .put("state", replica.state().toString())
        .put("lag_bytes", replica.lagBytes().orElse(null))
        .put("detail", replica.problem().map(problem -> "it " + problem.what()).orElse(null));
  }

  private static ObjectNode row(Endpoint endpoint) {
    return Json.object().put("name", endpoint.name()).put("conninfo", endpoint.conninfo());
  }
}
