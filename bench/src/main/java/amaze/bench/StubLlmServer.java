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
import java.util.List;
import java.util.stream.Stream;

/**
 * A model's API on the loopback interface, whose answers come from a script or from files. Tokens
 * are counted as for GPT-4o, the paper's model, with the schema among them.
 */
final class StubLlmServer implements AutoCloseable {
  /** What answers in a model's place. */
  interface Answers {
    /** As the report calls it. */
    String name();

    String answer(String instructions, String prompt, JsonNode schema) throws IOException;
  }

  /** What the chat format puts around two messages and before the reply. */
  private static final int FRAME = 11;

  private final Answers answers;
  private final Encoding tokenizer =
      Encodings.newLazyEncodingRegistry().getEncoding(EncodingType.O200K_BASE);
  private final HttpServer server;

  StubLlmServer(Answers answers) throws IOException {
    this.answers = answers;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/v1/chat/completions", this::handle);
    server.start();
  }

  /** The flags of the amaze command. Whoever writes replies into files may take hours. */
  List<String> arguments() {
    return List.of(
        "--llm-url=http://127.0.0.1:" + server.getAddress().getPort() + "/v1",
        "--llm-model=" + answers.name(),
        "--llm-timeout=12h");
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
      String instructions = request.at("/messages/0/content").asText();
      String answer = answers.answer(instructions, prompt, schema);
      int input =
          Stream.of(instructions, prompt, schema.toString())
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
}
