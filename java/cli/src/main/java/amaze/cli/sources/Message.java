package amaze.cli.sources;

import amaze.text.Json;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a log entry says about a statement.
 *
 * @param detail its bound parameters, or the PREPARE that it executes
 */
record Message(Type type, OptionalDouble milliseconds, String sql, String detail) {
  enum Type {
    /** "statement:" or "execute name:". */
    CALL,
    /** "execute fetch from name:", which is more of an earlier call. */
    FETCH,
    /** "parse name:" or "bind name:". No index saves that time. */
    PREPARATION,
    /** The time of whatever the session did last. */
    DURATION,
    /** From auto_explain. */
    PLAN,
    /** From auto_explain, for a statement inside a function. */
    NESTED_PLAN
  }

  private static final Pattern START =
      Pattern.compile(
          "(?:duration: (\\d{1,15}(?:[.,]\\d+)?) ms *)?"
              + "(?:(statement|plan|execute fetch from|execute|parse|bind)(?::| [^\\n]*?:(?=\\s))\\s*)?");
  private static final Pattern QUERY_TEXT =
      Pattern.compile(
          "Query Text: (.*?)(?:\\n *Query Parameters: (.*?))?\\n[^\\n]*  \\(cost=\\d",
          Pattern.DOTALL);

  static Optional<Message> of(LogEntry entry) {
    Matcher start = START.matcher(entry.message());
    if (!start.lookingAt() || start.end() == 0) {
      return Optional.empty();
    }
    OptionalDouble time =
        start.group(1) == null
            ? OptionalDouble.empty()
            : OptionalDouble.of(Double.parseDouble(start.group(1).replace(',', '.')));
    String rest = entry.message().substring(start.end());
    Type type =
        switch (start.group(2) == null ? "" : start.group(2)) {
          case "statement", "execute" -> Type.CALL;
          case "execute fetch from" -> Type.FETCH;
          case "plan" -> entry.context().isEmpty() ? Type.PLAN : Type.NESTED_PLAN;
          case "" -> rest.isBlank() ? Type.DURATION : Type.PREPARATION;
          default -> Type.PREPARATION;
        };
    return type == Type.PLAN || type == Type.NESTED_PLAN
        ? ofPlan(type, time, rest).filter(any -> time.isPresent())
        : Optional.of(new Message(type, time, rest, entry.detail()));
  }

  private static Optional<Message> ofPlan(Type type, OptionalDouble time, String plan) {
    Matcher text = QUERY_TEXT.matcher(plan);
    if (text.lookingAt()) {
      return Optional.of(
          new Message(type, time, text.group(1), text.group(2) == null ? "" : text.group(2)));
    }
    return Json.tryParse(plan)
        .map(
            json ->
                new Message(
                    type,
                    time,
                    json.path("Query Text").asText(),
                    json.path("Query Parameters").asText()));
  }

  boolean isPlan() {
    return type == Type.PLAN || type == Type.NESTED_PLAN;
  }

  Message taking(OptionalDouble time) {
    return new Message(type, time, sql, detail);
  }

  int size() {
    return sql.length() + detail.length();
  }
}
