package amaze.text;

import amaze.spi.AmazeException;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A request's arguments, or the options among them, checked as they are read. */
public record Arguments(JsonNode json) {
  public static final Arguments NONE = new Arguments(Json.object());

  public Optional<String> text(String name) {
    return json.hasNonNull(name) ? Optional.of(json.get(name).asText()) : Optional.empty();
  }

  /** An array of any depth, without its NULLs. */
  public Optional<List<String>> texts(String name) {
    if (!json.hasNonNull(name)) {
      return Optional.empty();
    }
    List<String> texts = new ArrayList<>();
    flatten(name, json.get(name), texts);
    return Optional.of(texts);
  }

  public Optional<Double> number(String name, double least, double most) {
    if (!json.hasNonNull(name)) {
      return Optional.empty();
    }
    JsonNode value = json.get(name);
    if (!value.isNumber() || value.asDouble() < least || value.asDouble() > most) {
      throw invalid(
          name,
          "Use a number from "
              + (long) least
              + (most >= Integer.MAX_VALUE ? " up." : " to " + (long) most + "."));
    }
    return Optional.of(value.asDouble());
  }

  public Optional<Integer> integer(String name, int least, int most) {
    Optional<Double> number = number(name, least, most);
    if (number.isPresent() && number.get() % 1 != 0) {
      throw AmazeException.invalid("invalid " + name + " " + number.get(), "Use a whole number.");
    }
    return number.map(Double::intValue);
  }

  public boolean flag(String name) {
    if (json.hasNonNull(name) && !json.get(name).isBoolean()) {
      throw invalid(name, "Use true or false.");
    }
    return json.path(name).asBoolean();
  }

  public boolean flag(String name, boolean usual) {
    return json.hasNonNull(name) ? flag(name) : usual;
  }

  /** For a command that changes something, and so never takes the latest run. */
  public long runId() {
    return text("run_id")
        .map(Long::parseLong)
        .orElseThrow(
            () ->
                AmazeException.invalid(
                    "run_id must not be NULL", "Take it from a row of amaze_recommend()."));
  }

  public Optional<Duration> duration(String name) {
    return text(name).map(text -> Durations.parse(name, text.strip()));
  }

  /** The options, which may hold only these keys. */
  public Arguments options(List<String> shared, String... own) {
    return options(Stream.concat(shared.stream(), Stream.of(own)).toArray(String[]::new));
  }

  public Arguments options(String... known) {
    JsonNode options = json.hasNonNull("options") ? json.get("options") : Json.object();
    String hint =
        known.length == 0
            ? "This function has no options yet."
            : "The options are " + String.join(", ", known) + ".";
    if (!options.isObject()) {
      throw AmazeException.invalid("the options must be a JSON object", hint);
    }
    options.forEachEntry(
        (key, value) -> {
          if (!Arrays.asList(known).contains(key)) {
            throw AmazeException.invalid("unknown option " + Phrases.quoted(key), hint);
          }
        });
    return new Arguments(options);
  }

  public AmazeException invalid(String name, String hint) {
    return AmazeException.invalid(
        "invalid " + name + " " + Phrases.line(json.path(name).toString(), 40), hint);
  }

  private static void flatten(String name, JsonNode value, List<String> texts) {
    if (value.isArray()) {
      value.forEach(element -> flatten(name, element, texts));
    } else if (value.isTextual()) {
      texts.add(value.asText());
    } else if (!value.isNull()) {
      throw AmazeException.invalid(
          "invalid " + name + " " + Phrases.line(value.toString(), 40), "Use a list of strings.");
    }
  }
}
