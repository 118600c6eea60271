package amaze.cli.mcp;

import amaze.command.Result;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.ValueFilter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.json.schema.jackson2.DefaultJsonSchemaValidator;
import io.modelcontextprotocol.server.McpAsyncServerExchange;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.ProgressNotification;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Serves the tools. Each call is one request to the engine, on connections of its own. */
public final class Server {
  /** Each takes up to two sessions of the database. Further calls wait. */
  private static final int MOST_CALLS = 3;

  /** For the calls that are under way when the input ends, and then for their cancels. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private record Run(List<ObjectNode> statements, ValueFilter filter) {}

  private final BiFunction<ObjectNode, ToolCall, Result> engine;
  private final boolean onSnapshot;
  private final ExecutorService workers;
  private final ObjectMapper json = new ObjectMapper();

  /** The history gets no run, so the last one is kept here for explain. */
  private volatile @Nullable Run last;

  public Server(
      BiFunction<ObjectNode, ToolCall, Result> engine, boolean onSnapshot, boolean oneAtATime) {
    this.engine = engine;
    this.onSnapshot = onSnapshot;
    workers = Executors.newFixedThreadPool(oneAtATime ? 1 : MOST_CALLS);
  }

  /** Returns at the end of standard input. */
  public void serve(String version) {
    PrintStream protocol = System.out;
    System.setOut(System.err);
    // The SDK logs through SLF4J, which would warn that nothing listens.
    System.setProperty("slf4j.internal.verbosity", "ERROR");
    McpJsonMapper mapper = new JacksonMcpJsonMapper(json);
    StdioTransport transport = new StdioTransport(mapper, protocol);
    McpServer.AsyncSpecification<?> server =
        McpServer.async(transport)
            .serverInfo("amaze", version)
            .instructions(Tool.instructions())
            .jsonMapper(mapper)
            .jsonSchemaValidator(new DefaultJsonSchemaValidator(json))
            .validateToolInputs(true)
            .capabilities(McpSchema.ServerCapabilities.builder().tools(false).build());
    for (Tool tool : Tool.all()) {
      if (!(onSnapshot && tool.needsDatabase())) {
        server.toolCall(
            json.convertValue(tool.describe(), McpSchema.Tool.class),
            (client, request) -> call(tool, client, request));
      }
    }
    server.build();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> cancelAll(transport)));
    try {
      transport.read(System.in);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    transport.finish(PATIENCE);
  }

  private void cancelAll(StdioTransport transport) {
    transport.close();
    workers.shutdown();
    try {
      workers.awaitTermination(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private Mono<CallToolResult> call(
      Tool tool, McpAsyncServerExchange client, CallToolRequest request) {
    JsonNode arguments =
        json.valueToTree(request.arguments() == null ? Map.of() : request.arguments());
    Object token = request.progressToken();
    ToolCall call =
        new ToolCall(
            (message, count) -> {
              if (token != null) {
                client
                    .progressNotification(
                        ProgressNotification.builder(token, count).message(message).build())
                    .subscribe();
              }
            });
    return Mono.create(
        sink -> {
          sink.onCancel(call::cancel);
          workers.execute(() -> sink.success(result(tool, arguments, call)));
        });
  }

  private CallToolResult result(Tool tool, JsonNode arguments, ToolCall call) {
    ValueFilter filter = new ValueFilter(List.of());
    try {
      call.progress("starting", 0, 0);
      Run run = last;
      List<ObjectNode> rows;
      if (tool.name().equals("explain") && !arguments.has("run_id") && run != null) {
        filter = run.filter();
        rows = run.statements();
      } else if (tool.name().equals("explain") && onSnapshot) {
        throw new AmazeException(
            SqlState.UNDEFINED_OBJECT,
            "a snapshot has no stored runs",
            "Call recommend or evaluate, and then explain without run_id.");
      } else {
        filter = new ValueFilter(Tool.written(arguments));
        rows = engine.apply(tool.request(arguments), call).rows();
        if (tool.name().matches("recommend|evaluate")) {
          last = new Run(call.statements(), filter);
        }
      }
      ObjectNode answer = new Answer(filter).of(tool, rows, call.messages(), arguments);
      return CallToolResult.builder()
          .addTextContent(answer.toString())
          .structuredContent(json.convertValue(answer, Map.class))
          .isError(false)
          .build();
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError failure) {
      String error = new Answer(filter).error(AmazeException.from(failure));
      return CallToolResult.builder().addTextContent(error).isError(true).build();
    } finally {
      call.end();
    }
  }
}
