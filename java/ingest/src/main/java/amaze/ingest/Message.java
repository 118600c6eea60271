package amaze.ingest;

import amaze.sql.Lexer;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.workload.WorkloadPlanner;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a log entry says about a statement.
 *
 * @param detail its bound parameters, or the PREPARE that it executes
 */
record Message(Type type, OptionalDouble milliseconds, String sql, String detail, Portal portal) {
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

  /** What a call of the extended protocol runs in. */
  enum Portal {
    NONE,
    UNNAMED,
    NAMED
  }

  private static final Pattern START =
      Pattern.compile(
          "(?:duration: (\\d{1,15}(?:[.,]\\d+)?) ms *)?"
              + "(?:(statement|plan|execute fetch from|execute|parse|bind)(?::| [^\\n]*?:(?=\\s))\\s*)?");
  private static final Pattern QUERY_TEXT =
      Pattern.compile(
          "Query Text: (.*?)(?:\\n *Query Parameters: (.*?))?\\n[^\\n]*  \\(cost=\\d",
          Pattern.DOTALL);

  /** The one CONTEXT that does not come from a function. */
  private static final Pattern PORTAL = Pattern.compile("(?:unnamed )?portal ");

  /** Each plan of an SQL function has the whole body as its text. */
  private static final Pattern IN_SQL_FUNCTION =
      Pattern.compile("SQL function \"[^\\n]*\" statement (\\d{1,6})");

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
          case "plan" ->
              entry.context().isEmpty() || PORTAL.matcher(entry.context()).lookingAt()
                  ? Type.PLAN
                  : Type.NESTED_PLAN;
          case "" -> rest.isBlank() ? Type.DURATION : Type.PREPARATION;
          default -> Type.PREPARATION;
        };
    if (type == Type.PLAN || type == Type.NESTED_PLAN) {
      return ofPlan(type, time, rest)
          .filter(any -> time.isPresent())
          .map(plan -> plan.within(entry.context()));
    }
    Portal portal =
        !"execute".equals(start.group(2))
            ? Portal.NONE
            : start.group().contains("/") ? Portal.NAMED : Portal.UNNAMED;
    return Optional.of(new Message(type, time, rest, entry.detail(), portal));
  }

  private static Optional<Message> ofPlan(Type type, OptionalDouble time, String plan) {
    Matcher text = QUERY_TEXT.matcher(plan);
    if (text.lookingAt()) {
      return Optional.of(
          new Message(
              type, time, text.group(1), text.group(2) == null ? "" : text.group(2), Portal.NONE));
    }
    return Json.tryParse(plan)
        .map(
            json ->
                new Message(
                    type,
                    time,
                    json.path("Query Text").asText(),
                    json.path("Query Parameters").asText(),
                    Portal.NONE));
  }

  private Message within(String context) {
    Matcher function = IN_SQL_FUNCTION.matcher(context);
    if (!function.lookingAt() || sql.length() > WorkloadPlanner.LONGEST_STATEMENT) {
      return this;
    }
    List<Tokens> body = Tokens.of(sql).split(";");
    int index = Integer.parseInt(function.group(1)) - 1;
    return index < 0 || index >= body.size()
        ? this
        : new Message(type, milliseconds, body.get(index).text(), detail, portal);
  }

  /**
   * Of the text that auto_explain shows for this call, which for an EXECUTE is that of the PREPARE.
   * White space does not count, since a log shipper may change it.
   */
  long textHash() {
    boolean prepared =
        detail.regionMatches(true, 0, BoundValues.PREPARE, 0, BoundValues.PREPARE.length())
            && new Lexer(sql).next().is("execute");
    String text = prepared ? detail.substring(BoundValues.PREPARE.length()) : sql;
    long hash = 0;
    for (int i = 0; i < text.length(); i++) {
      char each = text.charAt(i);
      hash = each <= ' ' || each == ';' ? hash : hash * 1_000_003 + each;
    }
    return hash;
  }

  boolean isPlan() {
    return type == Type.PLAN || type == Type.NESTED_PLAN;
  }

  Message taking(OptionalDouble time) {
    return new Message(type, time, sql, detail, portal);
  }

  Message withoutText() {
    return new Message(type, milliseconds, "", "", portal);
  }

  int size() {
    return sql.length() + detail.length();
  }
}
