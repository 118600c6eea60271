package amaze.command;

import amaze.db.Caller;
import amaze.db.ConfidentialConnection;
import amaze.db.ConnectionRequest;
import amaze.db.PlanningEffects;
import amaze.db.ServerConnection;
import amaze.db.Session;
import amaze.db.replica.Endpoint;
import amaze.db.replica.PlanningServers;
import amaze.db.replica.Replicas;
import amaze.llm.LlmSettings;
import amaze.snapshot.ScratchDatabase;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.sql.ValueFilter;
import amaze.text.Arguments;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The engine's one entry point, the same for every host. A request is a JSON object:
 *
 * <pre>
 * command    the SQL function's name without "amaze_", or "init", "cleanup", "watch", "workload_read",
 *            "migrations", "metrics", or one that AllDatabases makes
 * arguments  those of the SQL function, by name, and statements as JsonStatementSource reads them
 * caller     role, pid, search_path, settings and created, if the connection is not the caller's own
 * llm        the amaze.llm_* settings, as LlmSettings reads them
 * replicas   the name and conninfo of each replica that counts beside the registered ones
 * plan_on    the same for those that plan, before the option of that name. A registered one has no conninfo
 * confidential  the SQL that the caller has written, if it may change nothing and learn no other value
 * snapshot   one to work from, as SnapshotFile reads it. The connection is then to an empty database
 * </pre>
 */
public final class Engine {
  private Engine() {}

  /** Throws nothing but {@link AmazeException}. */
  public static Result execute(
      JsonNode request, Function<ConnectionRequest, ServerConnection> host, EventListener events) {
    try {
      Command command = command(request);
      List<String> written = Json.texts(request.path("confidential"));
      Function<ConnectionRequest, ServerConnection> link =
          request.has("confidential")
              ? host.andThen(each -> new ConfidentialConnection(each, new ValueFilter(written)))
              : host;
      if (request.has("snapshot")) {
        try (ScratchDatabase scratch =
            ScratchDatabase.load(link, request.get("snapshot"), events)) {
          if (request.at("/snapshot/values").asBoolean()) {
            PlanningEffects.refuse(scratch.catalog(), written);
          }
          return command.run(scratch, events);
        }
      }
      try (Session session = new Session(link, caller(request.path("caller")))) {
        session.workWith(
            new Replicas(session, endpoints(request.path("replicas")), events),
            PlanningServers.of(session, planners(request), events));
        try {
          PlanningEffects.refuse(session.database(), written);
          return command.run(session, events);
        } catch (AmazeException failure) {
          throw session.planningServers().explain(failure);
        }
      }
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError failure) {
      throw AmazeException.from(failure);
    }
  }

  /** Throws if a request's arguments are wrong. */
  static void check(JsonNode request) {
    command(request);
  }

  private static Command command(JsonNode request) {
    Arguments arguments = new Arguments(request.path("arguments"));
    LlmSettings llm = LlmSettings.of(request.path("llm"));
    String name = request.path("command").asText();
    return switch (name) {
      case "recommend" -> new Recommend(arguments, llm);
      case "redesign" -> new Redesign(arguments);
      case "evaluate" -> new Evaluate(arguments);
      case "assess" -> new Assess(arguments);
      case "diagnose" -> new Diagnose(arguments);
      case "candidates" -> new ListCandidates(arguments);
      case "review" -> new Review(arguments);
      case "explain" -> HistoryCommands.explain(arguments);
      case "steps" -> HistoryCommands.steps(arguments);
      case "prompts" -> HistoryCommands.prompts(arguments);
      case "check" -> new Check(arguments, llm);
      case "samples" -> new ListSamples(arguments);
      case "unused" -> new ListUnused(arguments);
      case "workload_save" -> WorkloadCommands.save(arguments);
      case "workload_read" -> WorkloadCommands.read();
      case "workload_add" -> WorkloadCommands.add(arguments);
      case "workload_drop" -> WorkloadCommands.drop(arguments);
      case "workload_list" -> WorkloadCommands.list(arguments);
      case "replica_add" -> ReplicaCommands.add(arguments);
      case "replica_drop" -> ReplicaCommands.drop(arguments);
      case "replica_list" -> ReplicaCommands.list(arguments);
      case "apply" -> DdlCommands.apply(arguments);
      case "revert" -> DdlCommands.revert(arguments);
      case "verify" -> DdlCommands.verify(arguments);
      case "tune" -> new Tune(arguments, llm);
      case "schedule" -> Schedule.set(arguments);
      case "unschedule" -> Schedule.remove(arguments);
      case "report" -> HistoryCommands.report(arguments);
      case "train" -> new Train(arguments);
      case "cleanup" -> DdlCommands.cleanUp(arguments);
      case "watch" -> DdlCommands::watch;
      case "databases" -> DatabaseInventory::list;
      case "inventory" -> new DatabaseInventory(arguments);
      case "recommend_demand" -> new Recommend(arguments, llm)::demand;
      case "tune_demand" -> new Tune(arguments, llm)::demand;
      case "migrations" -> HistoryCommands.migrations(arguments);
      case "metrics" -> new Metrics(arguments);
      case "snapshot" -> new TakeSnapshot(arguments);
      case "init" -> HistoryCommands::init;
      default ->
          throw AmazeException.invalid(
              "unknown command " + Phrases.quoted(name),
              "Install amaze's library and its jar from the same version.");
    };
  }

  /** A clean-up has the options of the call that has died, and plans nothing. */
  private static List<Endpoint> planners(JsonNode request) {
    List<Endpoint> planners = new ArrayList<>(endpoints(request.path(PlanningServers.OPTION)));
    if (!request.path("command").asText().equals("cleanup")) {
      new Arguments(request.at("/arguments/options"))
          .texts(PlanningServers.OPTION)
          .orElse(List.of())
          .forEach(name -> planners.add(new Endpoint(name, "", true)));
    }
    return planners;
  }

  private static List<Endpoint> endpoints(JsonNode array) {
    return array
        .valueStream()
        .map(
            each -> new Endpoint(each.path("name").asText(), each.path("conninfo").asText(), false))
        .toList();
  }

  private static Optional<Caller> caller(JsonNode json) {
    if (!json.isObject()) {
      return Optional.empty();
    }
    Map<String, String> settings = new TreeMap<>();
    json.path("settings").forEachEntry((name, value) -> settings.put(name, value.asText()));
    return Optional.of(
        new Caller(
            json.path("role").asText(),
            json.has("pid") ? OptionalInt.of(json.path("pid").asInt()) : OptionalInt.empty(),
            json.path("search_path").asText(),
            settings,
            Set.copyOf(Json.texts(json.path("created")))));
  }
}
