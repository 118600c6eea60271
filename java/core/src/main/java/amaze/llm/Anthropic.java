package amaze.llm;

import static java.util.stream.Collectors.joining;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** Anthropic's messages API. */
final class Anthropic implements Provider {
  @Override
  public HttpUrl url(HttpUrl base) {
    return Provider.below(base, base.pathSegments().contains("v1") ? "messages" : "v1/messages")
        .build();
  }

  @Override
  public Map<String, String> headers(String key) {
    Map<String, String> headers = new TreeMap<>(Map.of("anthropic-version", "2023-06-01"));
    if (!key.isEmpty()) {
      headers.put("x-api-key", key);
    }
    return headers;
  }

  @Override
  public Set<Quirk> quirks(HttpUrl url) {
    return Set.of(Quirk.NO_BOUNDS);
  }

  @Override
  public ObjectNode body(Prompt prompt, JsonNode schema, int limit, Set<Quirk> quirks) {
    ObjectNode body = Json.object().put("max_tokens", limit).put("system", prompt.instructions());
    ArrayNode content =
        body.putArray("messages").addObject().put("role", "user").putArray("content");
    if (!prompt.background().isEmpty()) {
      content
          .addObject()
          .put("type", "text")
          .put("text", prompt.background())
          .putObject("cache_control")
          .put("type", "ephemeral");
    }
    content.addObject().put("type", "text").put("text", prompt.question());
    body.putObject("output_config")
        .putObject("format")
        .put("type", "json_schema")
        .set("schema", schema);
    return body;
  }

  @Override
  public ChatModel.Reply read(JsonNode reply) {
    JsonNode usage = reply.path("usage");
    return new ChatModel.Reply(
        reply
            .path("content")
            .valueStream()
            .filter(block -> block.path("type").asText().equals("text"))
            .map(block -> block.path("text").asText(""))
            .collect(joining()),
        switch (reply.path("stop_reason").asText()) {
          case "refusal" -> ChatModel.Ending.REFUSED;
          // The prompt has left too little of the context for the reply.
          case "model_context_window_exceeded" -> ChatModel.Ending.OVERFLOW;
          case "max_tokens", "pause_turn" -> ChatModel.Ending.CUT_OFF;
          default -> ChatModel.Ending.COMPLETE;
        },
        Stream.of("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
            .map(name -> new ChatModel.Usage(usage.path(name).asInt(), 0))
            .reduce(
                new ChatModel.Usage(0, usage.path("output_tokens").asInt()),
                ChatModel.Usage::plus));
  }
}
