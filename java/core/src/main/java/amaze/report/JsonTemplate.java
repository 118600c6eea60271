package amaze.report;

import amaze.catalog.Bytes;
import amaze.sql.StatementLabel;
import amaze.text.Phrases;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.samskivert.mustache.DefaultCollector;
import com.samskivert.mustache.Mustache;
import java.io.StringReader;
import java.util.Iterator;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Fills a Mustache template with JSON. A name is a member of the current object, and never of one
 * around it. It may be followed by a format, as in {{size_bytes.as_size}}, which shows NULL as a
 * dash.
 */
final class JsonTemplate extends DefaultCollector {
  /** The length of a text in the format as_line. */
  static final int LINE = 160;

  private static final String DASH = "\u2013";
  private static final String MINUS = "\u2212";

  private JsonTemplate() {}

  static String fill(String template, JsonNode values) {
    return Mustache.compiler()
        .withCollector(new JsonTemplate())
        .withEscaper(Markup::escape)
        .withFormatter(value -> value instanceof JsonNode json ? json.asText("") : value.toString())
        .withLoader(partial -> new StringReader(Resources.text(JsonTemplate.class, partial)))
        .compile(template)
        .execute(values);
  }

  static String percent(double percent) {
    return (percent < 0 ? MINUS : "") + Phrases.percent(Math.abs(percent) / 100);
  }

  /** A section repeats for each element of an array, and is left out for NULL. */
  @Override
  public @Nullable Iterator<?> toIterator(Object value) {
    return value instanceof JsonNode json && (json.isArray() || isNull(json))
        ? json.elements()
        : null;
  }

  /** Without a fetcher for a name with dots, JMustache asks for each of its parts. */
  @Override
  public Mustache.@Nullable VariableFetcher createFetcher(Object context, String name) {
    return name.contains(".") ? null : (json, member) -> fetch((JsonNode) json, member);
  }

  private static Object fetch(JsonNode json, String name) {
    if (name.startsWith("as_")) {
      return isNull(json) ? DASH : format(json, name);
    }
    return switch (name) {
      case "exists" -> json.isArray() ? !json.isEmpty() : !isNull(json);
      case "is_true" -> json.asBoolean();
      default -> json.path(name);
    };
  }

  private static String format(JsonNode json, String format) {
    return switch (format) {
      case "as_size" -> new Bytes(json.asLong()).toString();
      case "as_percent" -> percent(json.asDouble());
      case "as_chance" -> Math.round(100 * json.asDouble()) + "%";
      case "as_ratio" -> String.format(Locale.ROOT, "%.2f", json.asDouble()).replace("-", MINUS);
      case "as_rounded" -> Phrases.rounded(json.asDouble());
      case "as_milliseconds" -> Phrases.milliseconds(json.asDouble());
      // In the server's time zone.
      case "as_minute" -> json.asText().substring(0, "2000-01-01T00:00".length()).replace('T', ' ');
      case "as_line" -> StatementLabel.line(json.asText(), LINE);
      case "as_long_line" -> StatementLabel.line(json.asText(), 300);
      case "as_sentence" -> sentence(json.asText());
      // A definition without the words that all have.
      case "as_definition" ->
          json.asText()
              .replaceFirst(
                  "(?s)^CREATE (?:[^\" ]++ |\"[^\"]*+\" ?)*?ON (.*?)(?: WITH \\(fillfactor = 100\\))?;?$",
                  "$1");
      default -> throw new IllegalArgumentException(format);
    };
  }

  private static String sentence(String text) {
    return text.isEmpty()
        ? text
        : Character.toUpperCase(text.charAt(0))
            + text.substring(1)
            + (text.endsWith(".") ? "" : ".");
  }

  private static boolean isNull(JsonNode json) {
    return json.isNull() || json.isMissingNode();
  }
}
