package amaze.db;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.text.Resources;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Refuses SQL for which the planner could run a function that reads a table or has an effect. The
 * planner runs whatever is declared IMMUTABLE or STABLE. A rollback does not undo all that such a
 * function can do, and its result can become a row estimate, as in {@code LIMIT salary_of(7)}.
 *
 * <p>It follows names through functions, views, operators, casts and domains. A name counts in
 * every schema and with every signature.
 */
public final class PlanningEffects {
  private static final Pattern RUNS_QUERY =
      Pattern.compile("\\w+_to_xml\\w*|ts_stat|ts_rewrite|crosstab\\d*|connectby");
  private static final Set<String> HARMLESS_VOLATILE =
      Set.of("random", "clock_timestamp", "gen_random_uuid", "timeofday");

  /**
   * @param runs whether it would be executed, and not only planned
   * @param origin the name in the caller's SQL that has led here, or none for that SQL itself
   */
  private record Code(String sql, boolean runs, String origin) {}

  private final Database database;
  private final Map<String, List<Row>> objects = new HashMap<>();
  private final Set<Code> seen = new HashSet<>();
  private final Deque<Code> waiting = new ArrayDeque<>();

  private PlanningEffects(Database database) {
    this.database = database;
  }

  public static void refuse(Database database, List<String> statements) {
    PlanningEffects effects = new PlanningEffects(database);
    statements.forEach(sql -> effects.follow(sql, false, ""));
    while (!effects.waiting.isEmpty()) {
      effects.examine(effects.waiting.remove());
    }
  }

  private void follow(String sql, boolean runs, String origin) {
    Code code = new Code(sql, runs, origin);
    if (!sql.isBlank() && seen.add(code)) {
      waiting.add(code);
    }
  }

  private void examine(Code code) {
    Tokens tokens = Tokens.of(code.sql());
    read(tokens);
    for (int i = 0; i < tokens.size(); i++) {
      String name = name(tokens.get(i));
      String origin = code.origin().isEmpty() ? name : code.origin();
      if (code.runs() && tokens.get(i).is("execute")) {
        throw refusal(origin);
      }
      for (Row object : objects.getOrDefault(name, List.of())) {
        String kind = object.text("kind");
        if (kind.equals("relation") && code.runs()) {
          throw refusal(origin);
        } else if (!kind.equals("function")) {
          follow(object.text("body"), code.runs(), origin);
        } else if (tokens.get(i + 1).is("(") || object.isTrue("of_row")) {
          call(name, object, code.runs(), origin);
        }
      }
    }
  }

  private void call(String name, Row function, boolean runs, String origin) {
    String language = function.text("language");
    if (!runs && (function.isTrue("volatile") || function.isTrue("set_returning"))) {
      // The planner runs neither, but may put the body of an SQL function in its place.
      follow(language.equals("sql") ? function.text("body") : "", false, origin);
    } else if (RUNS_QUERY.matcher(name).matches()) {
      throw refusal(origin);
    } else if (language.matches("sql|plpgsql")) {
      follow(
          function.isTrue("built_in") && !function.isTrue("volatile") ? "" : function.text("body"),
          true,
          origin);
    } else if (!language.matches("c|internal")
        || (function.isTrue("volatile") && !HARMLESS_VOLATILE.contains(name))) {
      throw refusal(origin);
    }
  }

  private void read(Tokens tokens) {
    List<String> names =
        tokens.list().stream()
            .map(PlanningEffects::name)
            .filter(name -> !objects.containsKey(name))
            .distinct()
            .toList();
    if (names.isEmpty()) {
      return;
    }
    List<Row> rows =
        database.query(Resources.sql(PlanningEffects.class, "named-code.sql"), Json.array(names));
    names.forEach(
        name ->
            objects.put(
                name, rows.stream().filter(row -> row.text("given").equals(name)).toList()));
  }

  private static String name(Token token) {
    if (token.kind() == Token.Kind.OPERATOR) {
      return token.is("!=") ? "<>" : token.text();
    }
    return token.isName() ? token.name() : "";
  }

  private static AmazeException refusal(String origin) {
    return new AmazeException(
        SqlState.NOT_SUPPORTED,
        "planning "
            + Phrases.quoted(origin)
            + " could run a function that reads a table or has a side effect",
        "Write a parameter such as $1 or a constant in the place of that function's call.");
  }
}
