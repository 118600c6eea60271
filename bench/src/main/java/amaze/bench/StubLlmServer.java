package amaze.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.knuddels.jtokkit.Encodings;
import com.knuddels.jtokkit.api.Encoding;
import com.knuddels.jtokkit.api.EncodingType;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A server that answers as the built-in policy would, by taking what a prompt marks as the best
 * set. It shows what a run costs, and nothing about any model. Tokens are counted as for GPT-4o,
 * the paper's model, with the schema among them.
 */
final class StubLlmServer implements AutoCloseable {
  static final String NAME = "stand-in";

  /** What the chat format puts around two messages and before the reply. */
  private static final int FRAME = 11;

  private static final Pattern OPEN_ACTION = Pattern.compile("(?m)^(\\w+): \\d+ of the best set");
  private static final Pattern BEST_OFFER = Pattern.compile("(?m)^(i\\d+)\\|.*\\|best[^|\\n]*$");

  private final Encoding tokenizer =
      Encodings.newLazyEncodingRegistry().getEncoding(EncodingType.O200K_BASE);
  private final HttpServer server;

  StubLlmServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/v1/chat/completions", this::handle);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode request = Json.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      JsonNode schema = request.at("/response_format/json_schema/schema");
      String prompt = request.at("/messages/1/content").asText();
      String answer = answer(schema.at("/required/0").asText(), prompt).toString();
      int input =
          Stream.of(request.at("/messages/0/content").asText(), prompt, schema.toString())
              .mapToInt(tokenizer::countTokensOrdinary)
              .sum();
      ObjectNode reply = Json.object();
      reply
          .putArray("choices")
          .addObject()
          .put("finish_reason", "stop")
          .putObject("message")
          .put("content", answer);
      reply
          .putObject("usage")
          .put("prompt_tokens", FRAME + input)
          .put("completion_tokens", tokenizer.countTokensOrdinary(answer));
      byte[] body = reply.toString().getBytes(UTF_8);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static ObjectNode answer(String member, String prompt) {
    return switch (member) {
      case "action" ->
          Json.object().put(member, found(OPEN_ACTION, prompt).findFirst().orElse("Stop"));
      case "suggestion" ->
          Json.object().put(member, prompt.endsWith("Useful indexes remain.") ? "S3" : "NONE");
      default -> Json.object().set(member, Json.array(found(BEST_OFFER, prompt).toList()));
    };
  }

  private static Stream<String> found(Pattern pattern, String prompt) {
    return pattern.matcher(prompt).results().map(match -> match.group(1));
  }
}
