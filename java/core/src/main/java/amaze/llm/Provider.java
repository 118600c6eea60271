package amaze.llm;

import amaze.spi.AmazeException;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** One service's API for a chat with structured output. */
interface Provider {
  /** What some servers or models refuse. A refusal names it, and the next try does without. */
  enum Quirk {
    NO_TEMPERATURE("temperature"),
    /** Only where the parameter itself is refused, and not its value. */
    OTHER_LIMIT(
        "(?is)^(?=.*max_(completion_)?tokens)(?=.*(unsupported parameter|unrecognized|unknown (name|param|field)|extra (inputs|fields)|in place of|instead))(?!.*too large)"),
    NO_BOUNDS("maxItems|minItems");

    private final Pattern named;

    Quirk(String named) {
      this.named = Pattern.compile(named);
    }

    boolean isNamedIn(String error) {
      return named.matcher(error).find();
    }
  }

  static Provider of(String name) {
    return switch (name.strip().toLowerCase(Locale.ROOT)) {
      case "openai" -> new OpenAi();
      case "azure" -> new Azure();
      case "anthropic" -> new Anthropic();
      default ->
          throw AmazeException.invalid(
              "unknown provider " + Phrases.quoted(name),
              "Set amaze.llm_provider to openai, azure or anthropic.");
    };
  }

  /** The base URL with a path below it, unless the user has given that too. */
  static HttpUrl.Builder below(HttpUrl base, String path) {
    return base.encodedPath().endsWith("/" + path)
        ? base.newBuilder()
        : base.newBuilder().addPathSegments(path);
  }

  HttpUrl url(HttpUrl base);

  /** The key is empty where there is none. */
  Map<String, String> headers(String key);

  /** How a first request to this URL must differ from the plain one. */
  Set<Quirk> quirks(HttpUrl url);

  /** Without the model's name and the temperature, which are the same everywhere. */
  ObjectNode body(Prompt prompt, JsonNode schema, int limit, Set<Quirk> quirks);

  ChatModel.Reply read(JsonNode reply);
}
