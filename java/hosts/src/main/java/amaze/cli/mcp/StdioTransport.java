package amaze.cli.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import io.modelcontextprotocol.spec.McpServerTransportProvider;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * One JSON-RPC message a line. The SDK's own transport ignores a cancellation, ends at a malformed
 * line, and does not tell when its input has ended.
 */
final class StdioTransport implements McpServerTransportProvider, McpServerTransport {
  private static final int LONGEST_MESSAGE = 8 << 20;

  private final McpJsonMapper mapper;
  private final PrintStream out;
  private final Map<JsonNode, CompletableFuture<Void>> unanswered = new ConcurrentHashMap<>();
  private @Nullable McpServerSession session;

  StdioTransport(McpJsonMapper mapper, PrintStream out) {
    this.mapper = mapper;
    this.out = out;
  }

  /** Returns at the end of the input. */
  void read(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = 0; next >= 0; ) {
      next = in.read();
      if (next >= 0 && next != '\n') {
        if (line.size() <= LONGEST_MESSAGE) {
          line.write(next);
        }
        continue;
      }
      if (line.size() > LONGEST_MESSAGE) {
        refuse(null, ErrorCodes.INVALID_REQUEST, "a message may have at most 8 MB");
      } else if (!line.toString(UTF_8).isBlank()) {
        receive(line.toString(UTF_8));
      }
      line.reset();
    }
  }

  /** Waits this long for the answers that are due. */
  void finish(Duration patience) {
    CompletableFuture.allOf(unanswered.values().toArray(CompletableFuture<?>[]::new))
        .exceptionally(any -> null)
        .completeOnTimeout(null, patience.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  /** Cancels each request that has no answer yet. */
  @Override
  public void close() {
    unanswered.values().forEach(answer -> answer.cancel(true));
  }

  private void receive(String line) {
    JsonNode json = Json.tryParse(line).orElse(null);
    if (json == null) {
      refuse(null, ErrorCodes.PARSE_ERROR, "the line is not JSON");
      return;
    }
    if (json.path("method").asText().equals("notifications/cancelled")) {
      CompletableFuture<Void> answer = unanswered.get(json.at("/params/requestId"));
      if (answer != null) {
        answer.cancel(true);
      }
      return;
    }
    JSONRPCMessage message;
    try {
      message = McpSchema.deserializeJsonRpcMessage(mapper, line);
    } catch (IOException | RuntimeException malformed) {
      refuse(json.get("id"), ErrorCodes.INVALID_REQUEST, "the line is no JSON-RPC message");
      return;
    }
    CompletableFuture<Void> answer = Objects.requireNonNull(session).handle(message).toFuture();
    unanswered.values().removeIf(CompletableFuture::isDone);
    if (message instanceof McpSchema.JSONRPCRequest) {
      unanswered.put(json.path("id"), answer);
    }
  }

  private void refuse(@Nullable JsonNode id, int code, String why) {
    ObjectNode reply = Json.object().put("jsonrpc", "2.0").set("id", id);
    reply.putObject("error").put("code", code).put("message", why);
    write(reply.toString());
  }

  private synchronized void write(String line) {
    out.print(line + "\n");
    out.flush();
  }

  @Override
  public Mono<Void> sendMessage(JSONRPCMessage message) {
    return Mono.fromCallable(() -> mapper.writeValueAsString(message)).doOnNext(this::write).then();
  }

  @Override
  public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
    return mapper.convertValue(data, type);
  }

  @Override
  public void setSessionFactory(McpServerSession.Factory factory) {
    session = factory.create(this);
  }

  @Override
  public Mono<Void> notifyClients(String method, Object parameters) {
    return Objects.requireNonNull(session).sendNotification(method, parameters);
  }

  @Override
  public Mono<Void> closeGracefully() {
    return Mono.fromRunnable(this::close);
  }

  @Override
  public List<String> protocolVersions() {
    return McpServerTransportProvider.super.protocolVersions();
  }
}
