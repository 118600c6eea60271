package amaze.review;

import amaze.sql.NormalisedText;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.workload.JsonStatementSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** What is left of a statement's text without the accidents of one call or one release. */
final class StatementForm {
  private static final String[] JSON_OPERATORS = {"->", "->>", "#>", "#>>"};

  private static final String[] BEFORE_CONSTANT = {
    "like", "ilike", "to", "escape", "zone", "interval", "limit"
  };

  /** After any other name, a bracket holds the arguments of a function. */
  private static final String[] BEFORE_VALUES = {
    "in", "values", "any", "all", "some", "cast", "row", "and", "or", "not", "where", "on",
    "having", "when", "then", "else", "select", "from", "join", "as", "exists", "between", "set",
    "lateral", "union", "using"
  };

  private StatementForm() {}

  /**
   * Equal for a call in a log and its entry in pg_stat_statements. The columns that it merely
   * returns do not count, since a new field of a model changes those in all of its statements.
   */
  static String identity(String sql) {
    return digest(sql, false);
  }

  /** The same, but it tells the keys of JSON apart, which pg_stat_statements erases. */
  static String key(String sql) {
    return digest(sql, true);
  }

  static boolean hasJsonKey(String sql) {
    return Tokens.of(sql).list().stream().anyMatch(token -> token.is(JSON_OPERATORS));
  }

  /** As those of pg_dump and of monitoring do. */
  static boolean readsCatalog(String sql) {
    Tokens tokens = Tokens.of(sql);
    return IntStream.range(0, tokens.size())
        .filter(i -> tokens.get(i).isName())
        .anyMatch(
            i ->
                tokens
                    .get(i)
                    .name()
                    .startsWith(tokens.get(i - 1).is("from", "join") ? "pg_" : "pg_stat"));
  }

  private static String digest(String sql, boolean keepsKeys) {
    Tokens whole = Tokens.of(sql);
    Tokens query = JsonStatementSource.query(sql, whole).orElse(whole);
    List<String> words = new ArrayList<>();
    for (int i = 0; i < query.size(); i++) {
      Token token = query.get(i);
      if (token.isLiteral() && query.get(i - 1).is(JSON_OPERATORS)) {
        words.add(keepsKeys ? token.text() : "$1");
      } else if (token.kind() == Token.Kind.STRING || query.reads(i - 2, "extract", "(")) {
        words.add("$1");
      } else {
        words.add(
            token.isName() && token.name().matches("[a-z_][a-z0-9_]*")
                ? token.name()
                : token.text());
      }
      if (token.is("select", "returning") || query.reads(i - 1, "select", "distinct")) {
        i += returnedColumns(query.from(i + 1), words);
      }
    }
    return NormalisedText.of(String.join(" ", words), true).shape();
  }

  /** Adds the items of an output list that are no bare columns, and gives the list's length. */
  private static int returnedColumns(Tokens rest, List<String> words) {
    int end = rest.find("from", ")", "union", "distinct", "on");
    for (Tokens item : rest.slice(0, end).split(",")) {
      if (!item.list().stream()
          .allMatch(
              token ->
                  token.isName()
                      || token.isLiteral()
                      || token.isParameter()
                      || token.is(".", "*"))) {
        words.add("x" + identity(item.text()));
      }
    }
    return end;
  }

  /**
   * With parameters in place of a test's values. A pattern, a limit and the arguments of a function
   * stay, since they come from the code and decide which index can serve. So do the labels, for
   * which production's statistics tell whether any index can.
   */
  static String withoutValues(Tokens query, Set<String> labels) {
    Map<String, String> kept = new HashMap<>();
    List<Token> tokens = new ArrayList<>(query.list());
    Deque<Boolean> inCall = new ArrayDeque<>(List.of(false));
    for (int i = 0; i < tokens.size(); i++) {
      Token token = query.get(i);
      Token before = query.get(i - 1);
      if (token.is("(", "[")) {
        inCall.push(token.is("(") && before.isName() && !before.is(BEFORE_VALUES));
      } else if (token.is(")", "]") && inCall.size() > 1) {
        inCall.pop();
      } else if (token.isLiteral()
          && (labels.contains(token.value())
              || isConstant(before, inCall.element())
              || (before.is("<", "<=", ">", ">=") && RecentMoments.isRecent(token.value())))) {
        kept.put("amaze_kept_" + i, token.text());
        tokens.set(i, new Token(Token.Kind.WORD, "amaze_kept_" + i, true));
      }
    }
    NormalisedText normalised = NormalisedText.of(Tokens.of(tokens).text(), true);
    return normalised.isComplete()
        ? Tokens.of(normalised.text()).text(token -> kept.getOrDefault(token.text(), token.text()))
        : normalised.text();
  }

  private static boolean isConstant(Token before, boolean inCall) {
    return !before.isComparison()
        && (inCall
            || before.is(BEFORE_CONSTANT)
            || (before.kind() == Token.Kind.OPERATOR && !before.is("-")));
  }
}
