package amaze.cli;

import amaze.cli.connect.ConnectionSettings;
import amaze.cli.mcp.Server;
import amaze.cli.mcp.ToolCall;
import amaze.command.Result;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The flags of the MCP server, and the database that each of its requests goes to. */
@Command(
    name = "mcp",
    description = "Serve advice to an editor or an agent, by MCP on standard input and output.",
    footer = {"  amaze mcp service=shop", "  amaze mcp --snapshot shop.amaze"})
final class McpSubcommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "CONNECTION",
      description = "A database name, a URI or libpq's keywords. PG* variables fill in the rest.")
  private String connection = "";

  @Mixin private SnapshotFlag snapshot = new SnapshotFlag();
  @Mixin private ReplicaFlags replicas = new ReplicaFlags();

  /** What the flags add to each request. */
  private final ObjectNode fixed = Json.object();

  @Override
  public Integer call() {
    try {
      snapshot.describe(fixed);
      replicas.describe(fixed);
      if (snapshot.isGiven() && fixed.has("replicas")) {
        throw AmazeException.invalid(
            "--snapshot cannot go with --replica", "Name the replicas when you take the snapshot.");
      }
      // A scratch database holds one snapshot at a time.
      boolean oneAtATime = snapshot.isGiven() && !connection.isEmpty();
      new Server(this::execute, snapshot.isGiven(), oneAtATime)
          .serve(String.valueOf(Main.class.getPackage().getImplementationVersion()));
      return 0;
    } catch (RuntimeException | OutOfMemoryError failure) {
      AmazeException error = AmazeException.from(failure);
      new Terminal().error(error);
      return error.is(SqlState.INVALID_PARAMETER) ? Main.WRONG_USAGE : Main.FAILED;
    }
  }

  private Result execute(ObjectNode request, ToolCall call) {
    Connections connections = new Connections(call, call::opened);
    Supplier<ConnectionSettings> server =
        () -> new ConnectionSettings(connection, System.getenv(), Map.of());
    boolean reviews = request.path("command").asText().equals("review");
    if (reviews && fixed.at("/snapshot/values").asBoolean()) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          "this snapshot holds values of the tables, which a migration could read",
          "Start \"amaze mcp\" with a snapshot that was taken without --values.");
    }
    if (reviews && !snapshot.isGiven()) {
      ObjectNode take = fixed.deepCopy().put("command", "snapshot");
      take.putArray("confidential");
      take.putObject("arguments");
      request.set(
          "snapshot", connections.execute(take, server, call.withoutNotices()).rows().get(0));
      return connections.executeOnThrowawayServer(request, call);
    }
    request.setAll(fixed);
    return snapshot.isGiven() && connection.isEmpty()
        ? connections.executeOnThrowawayServer(request, call)
        : connections.execute(request, server, call);
  }
}
