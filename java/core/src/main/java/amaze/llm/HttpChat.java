package amaze.llm;

import amaze.llm.ChatModel.Ending;
import amaze.llm.ChatModel.Reply;
import amaze.llm.ChatModel.Usage;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** A model behind a service's HTTP API. */
public final class HttpChat implements ChatModel {
  /** How OpenAI, llama.cpp, the releases of vLLM, Anthropic, Gemini and Ollama say it. */
  private static final Pattern OVERFLOW =
      Pattern.compile(
          "context_length_exceeded|exceed_context_size|maximum (context|model) length|context length is only"
              + "|greater than max_model_len|prompt is too long|exceed context limit"
              + "|exceeds the maximum number of tokens|longer than the context");

  /** How OpenAI and Anthropic name the longest reply of a model. */
  private static final Pattern LONGEST_REPLY =
      Pattern.compile("(?:at most|Expected a value <=|max_tokens: \\d+ >) (\\d{3,9})");

  /**
   * Ollama answers a prompt that is too long as if it had read it, but counts what it kept: its
   * context, or half of that and a few tokens. A context is a multiple of this.
   */
  private static final int CONTEXT_UNIT = 1024;

  private static final int KEPT_TOKENS = 4;

  /**
   * Of amaze's estimate. Such a count is no chance, even if the reply lacks Ollama's fingerprint.
   */
  private static final double TOO_FEW = 0.45;

  private static final String CHECK_SETTINGS =
      "Check amaze.llm_url, amaze.llm_provider, amaze.llm_model and amaze.llm_api_key_file.";

  private final String model;
  private final Provider provider;
  private final ApiKey key;
  private final Transport transport;
  private final Set<Provider.Quirk> quirks = EnumSet.noneOf(Provider.Quirk.class);
  private final Set<Provider.Quirk> learned = EnumSet.noneOf(Provider.Quirk.class);

  private int longestReply = Integer.MAX_VALUE;

  public HttpChat(LlmSettings settings, Deadline deadline) {
    HttpUrl base = HttpUrl.parse(settings.url());
    if (base == null) {
      throw AmazeException.invalid(
          "the model's URL is not valid",
          "Set amaze.llm_url to one such as http://127.0.0.1:8080/v1.");
    }
    model = settings.model();
    provider = Provider.of(settings.provider());
    key = ApiKey.read(settings.keyFile());
    transport =
        new Transport(provider.url(base), provider.headers(key.text()), key, settings, deadline);
    quirks.addAll(provider.quirks(base));
  }

  @Override
  public String name() {
    return model;
  }

  @Override
  public Reply ask(Prompt prompt, int limit) {
    return ask(prompt, limit, false);
  }

  private Reply ask(Prompt prompt, int limit, boolean isLonger) {
    while (true) {
      Transport.Answer answer =
          transport.post(body(prompt, Math.min(limit, longestReply)).toString());
      if (answer.status() / 100 == 2) {
        Reply reply = read(answer.text());
        if (!looksCut(prompt, reply.usage().input(), answer.text())) {
          return reply;
        }
        // Such a count can be chance. It is not if a longer prompt gets one too.
        if (isLonger) {
          return new Reply("", Ending.OVERFLOW, reply.usage());
        }
        Reply again = ask(prompt.longer(2 * KEPT_TOKENS), limit, true);
        return new Reply(again.text(), again.ending(), again.usage().plus(reply.usage()));
      }
      if (answer.status() == 413 || OVERFLOW.matcher(answer.text()).find()) {
        return new Reply("", Ending.OVERFLOW, Usage.NONE);
      }
      // Gemini puts its error into a list.
      JsonNode body = Json.tryParse(answer.text()).orElse(Json.object());
      JsonNode error = body.isArray() ? body.path(0) : body;
      if (error.at("/error/code").asText().equals("content_filter")) {
        return new Reply("", Ending.REFUSED, Usage.NONE);
      }
      // Some echo the request, where every quirk is named.
      String message = message(error);
      if (!((answer.status() == 400 || answer.status() == 422) && adapt(message, limit))) {
        throw failure(answer, message);
      }
    }
  }

  @Override
  public void close() {
    transport.close();
  }

  private ObjectNode body(Prompt prompt, int limit) {
    JsonNode schema =
        quirks.contains(Provider.Quirk.NO_BOUNDS)
            ? Schemas.unbounded(prompt.schema())
            : prompt.schema();
    ObjectNode body = provider.body(prompt, schema, limit, quirks).put("model", model);
    return quirks.contains(Provider.Quirk.NO_TEMPERATURE) ? body : body.put("temperature", 0);
  }

  private Reply read(String text) {
    Reply reply =
        provider.read(
            Json.tryParse(text)
                .orElseThrow(() -> ChatModel.unavailable("its reply is not JSON", CHECK_SETTINGS)));
    return new Reply(key.hiddenIn(reply.text()), reply.ending(), reply.usage());
  }

  private static boolean looksCut(Prompt prompt, int counted, String answer) {
    int sent = TokenCount.of(prompt.instructions()) + TokenCount.of(prompt.text());
    return counted >= CONTEXT_UNIT
        && counted % CONTEXT_UNIT <= KEPT_TOKENS
        && counted < (answer.contains("fp_ollama") ? sent : TOO_FEW * sent);
  }

  /** Takes a lower limit that the server names. Each quirk is tried the other way once. */
  private boolean adapt(String message, int limit) {
    Matcher most = LONGEST_REPLY.matcher(message);
    if (most.find() && Integer.parseInt(most.group(1)) < Math.min(limit, longestReply)) {
      longestReply = Integer.parseInt(most.group(1));
      return true;
    }
    for (Provider.Quirk quirk : Provider.Quirk.values()) {
      if (quirk.isNamedIn(message) && learned.add(quirk)) {
        if (!quirks.remove(quirk)) {
          quirks.add(quirk);
        }
        return true;
      }
    }
    return false;
  }

  private static String message(JsonNode body) {
    return Stream.of("/error/message", "/message", "/error", "/detail")
        .map(body::at)
        .filter(JsonNode::isTextual)
        .map(JsonNode::asText)
        .findFirst()
        .orElse("");
  }

  /** A service that refuses a key tends to quote a part of it, so then nothing is passed on. */
  private AmazeException failure(Transport.Answer answer, String message) {
    int status = answer.status();
    // Gemini refuses a key with 400.
    boolean denied = status == 401 || status == 403 || message.contains("valid API key");
    String why =
        "it answered with HTTP "
            + status
            + (denied || message.isEmpty()
                ? ""
                : " (" + Phrases.line(key.hiddenIn(message), 200) + ")");
    if (status / 100 == 3) {
      return ChatModel.spent(
          why, "amaze follows no redirect. Set amaze.llm_url to the final address.");
    }
    if (status == 429) {
      return ChatModel.unavailable(why, "Check the rate limit and the credit of the key.");
    }
    if (status == 407) {
      return ChatModel.spent(why, "Put the proxy's user and password into amaze.llm_proxy.");
    }
    if (denied) {
      return ChatModel.spent(
          why,
          "The service refuses the key, or wants one. Check amaze.llm_api_key_file and amaze.llm_provider.");
    }
    if (message.contains("only for api version")) {
      return ChatModel.spent(
          why,
          "Set amaze.llm_url to the resource's address alone, or add a newer ?api-version= to it.");
    }
    return status == 404
        ? ChatModel.spent(why, CHECK_SETTINGS)
        : ChatModel.unavailable(why, CHECK_SETTINGS);
  }
}
