package amaze.cli;

import amaze.cli.connect.ConnectionSettings;
import amaze.command.AllDatabases;
import amaze.command.Result;
import amaze.migration.MigrationTool;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What every subcommand does: turn its flags into a request, and print the engine's answer. */
abstract class Subcommand implements Callable<Integer> {
  @Parameters(
      index = "+",
      arity = "0..1",
      paramLabel = "CONNECTION",
      description = "A database name, a URI or libpq's keywords. PG* variables fill in the rest.")
  private String connection = "";

  @Option(
      names = "--format",
      order = 90,
      paramLabel = "FORMAT",
      description =
          "table (the default) or json. For advice also sql, markdown, or a migration: django, rails, alembic or flyway.")
  private Format format = Format.TABLE;

  @Option(
      names = "--options",
      order = 80,
      paramLabel = "JSON",
      description = "Further options, as a JSON object.")
  private String options = "{}";

  @Spec private CommandSpec spec = CommandSpec.create();

  private final Terminal terminal = new Terminal();

  /** Adds this subcommand's own flags. */
  void describe(ObjectNode request, ObjectNode arguments) {}

  /** Whether its rows have DDL. */
  final boolean advises() {
    return migrationFlags().isPresent();
  }

  private Optional<MigrationFlags> migrationFlags() {
    return spec.mixins().values().stream()
        .map(CommandSpec::userObject)
        .filter(MigrationFlags.class::isInstance)
        .map(MigrationFlags.class::cast)
        .findFirst();
  }

  /** What to print. */
  final String migration(MigrationTool tool, List<ObjectNode> rows) {
    ObjectNode request = Json.object().put("command", "migrations");
    request
        .putObject("arguments")
        .put("tool", tool.name())
        .put("of_stored_run", rows.stream().anyMatch(row -> row.has("run_id")));
    // A snapshot has no rows, and so none of a tool's own tables.
    boolean hasRows = spec.commandLine().getParseResult().matchedOption("--snapshot") == null;
    JsonNode recorded = hasRows ? execute(request, connection).rows().get(0) : Json.object();
    return migrationFlags().orElseThrow().write(tool, rows, recorded, terminal);
  }

  boolean isForAllDatabases() {
    return false;
  }

  boolean showsStatistics() {
    return false;
  }

  String render(Format chosen, Result result) {
    return chosen.render(result);
  }

  /** The rows that a migration is made from. */
  List<ObjectNode> advice(Result result) {
    return result.rows();
  }

  final Terminal terminal() {
    return terminal;
  }

  int exitCode(Result result) {
    return 0;
  }

  @Override
  public final Integer call() {
    Runtime.getRuntime().addShutdownHook(new Thread(terminal.stop()::request));
    try {
      if (format.needsAdvice() && !advises()) {
        throw AmazeException.invalid(
            spec.qualifiedName() + " has no SQL to print", "Use --format table or --format json.");
      }
      migrationFlags().ifPresent(flags -> flags.check(format, isForAllDatabases()));
      AllDatabases.Outcome outcome =
          isForAllDatabases()
              ? AllDatabases.execute(
                  request(),
                  (request, database, events) -> execute(request, connection, database, events),
                  terminal)
              : new AllDatabases.Outcome(execute(request(), connection), Optional.empty());
      Result result = outcome.result();
      terminal.clearProgress();
      System.out.print(
          format
              .tool()
              .map(tool -> migration(tool, advice(result)))
              .orElseGet(() -> render(format, result)));
      System.out.flush();
      if (showsStatistics()) {
        terminal.statistics();
      }
      outcome.failure().ifPresent(terminal::error);
      return outcome.failure().isPresent() ? Main.FAILED : exitCode(result);
    } catch (RuntimeException | OutOfMemoryError failure) {
      AmazeException error = AmazeException.from(failure);
      terminal.error(error);
      return error.is(SqlState.INVALID_PARAMETER) ? Main.WRONG_USAGE : Main.FAILED;
    }
  }

  final Result execute(ObjectNode request, String server) {
    return execute(request, server, Optional.empty(), terminal);
  }

  private Result execute(
      JsonNode request, String server, Optional<String> database, EventListener events) {
    Connections connections = new Connections(terminal, UnaryOperator.identity());
    return request.has("snapshot") && server.isEmpty()
        ? connections.executeOnThrowawayServer(request, events)
        : connections.execute(request, () -> settings(server, database), events);
  }

  /** As for vacuumdb --all, the list of databases comes from postgres unless another is named. */
  private ConnectionSettings settings(String server, Optional<String> database) {
    ConnectionSettings settings =
        new ConnectionSettings(
            server, System.getenv(), isForAllDatabases() ? Map.of("dbname", "postgres") : Map.of());
    database.ifPresent(name -> settings.set("dbname", name));
    return settings;
  }

  private ObjectNode request() {
    // The engine's name for "amaze workload save" is workload_save.
    String command = spec.qualifiedName("_").substring("amaze_".length());
    ObjectNode request = Json.object().put("command", command);
    ObjectNode arguments = request.putObject("arguments");
    arguments.set(
        "options",
        Json.tryParse(options)
            .orElseThrow(
                () ->
                    AmazeException.invalid(
                        "--options is not valid JSON",
                        "Write it as in --options '{\"skip_tables\": [\"audit_log\"]}'.")));
    describe(request, arguments);
    for (CommandSpec mixin : spec.mixins().values()) {
      if (mixin.userObject() instanceof ReplicaFlags replicas) {
        replicas.describe(request);
      } else if (mixin.userObject() instanceof SnapshotFlag snapshot) {
        snapshot.describe(request);
      }
    }
    if (request.has("snapshot")
        && (isForAllDatabases() || request.has("replicas") || request.has("plan_on"))) {
      throw AmazeException.invalid(
          "--snapshot cannot go with --all-databases, --replica or --plan-on",
          "A snapshot is of one database. Name its replicas when you take it.");
    }
    return request;
  }
}
