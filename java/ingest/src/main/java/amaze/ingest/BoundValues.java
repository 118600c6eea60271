package amaze.ingest;

import amaze.sql.Lexer;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.workload.WorkloadPlanner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Puts the values that a log's DETAIL gives in the place of a statement's parameters. */
final class BoundValues {
  static final String PREPARE = "prepare: ";

  private BoundValues() {}

  /**
   * For "parameters: $1 = 'x', $2 = NULL", which later versions spell with a capital. Each value
   * stays the one literal that the server has quoted. One that it has cut short stays a parameter.
   */
  static Tokens bind(Tokens statement, String detail) {
    if (!detail.startsWith("$") && !detail.regionMatches(true, 0, "parameters: ", 0, 12)) {
      return statement;
    }
    Map<Integer, List<Token>> values = new HashMap<>();
    Lexer lexer = new Lexer(detail);
    for (Token token = lexer.next(); token.kind() != Token.Kind.END; token = lexer.next()) {
      if (token.isParameter() && lexer.next().is("=")) {
        Token value = lexer.next();
        if (value.is("null")
            || (value.kind() == Token.Kind.STRING && !value.text().endsWith("...'"))) {
          values.put(token.parameterNumber(), List.of(value));
        }
      }
    }
    return replace(statement, values);
  }

  /** For EXECUTE name (arguments), whose DETAIL is the text that has prepared it. */
  static Tokens execute(Tokens execute, String detail) {
    if (!detail.regionMatches(true, 0, PREPARE, 0, PREPARE.length())
        || detail.length() > WorkloadPlanner.LONGEST_STATEMENT) {
      return execute;
    }
    Map<Integer, List<Token>> values = new HashMap<>();
    for (Tokens argument : execute.inside(2).split(",")) {
      values.put(
          values.size() + 1,
          argument.size() == 1 || (argument.size() == 2 && argument.get(0).is("-"))
              ? argument.list()
              : Tokens.of("(" + argument.text() + ")").list());
    }
    return Tokens.of(detail.substring(PREPARE.length())).split(";").stream()
        .filter(each -> each.get(0).is("prepare") && each.get(1).is(execute.get(1).text()))
        .findFirst()
        .map(prepare -> replace(prepare, values))
        .orElse(execute);
  }

  /** A space keeps a value from joining what precedes it, as in u&'x' or --1. */
  private static Tokens replace(Tokens statement, Map<Integer, List<Token>> values) {
    List<Token> bound = new ArrayList<>();
    long room = WorkloadPlanner.LONGEST_STATEMENT;
    for (int i = 0; i < statement.size(); i++) {
      Token token = statement.get(i);
      List<Token> value =
          token.isParameter() && room > 0 ? values.get(token.parameterNumber()) : null;
      if (value != null) {
        room -= value.stream().mapToInt(each -> each.text().length()).sum();
      }
      if (value == null || room < 0) {
        bound.add(token);
      } else {
        boolean spaced = token.spaced() || !statement.get(i - 1).is("(", "[", ",");
        bound.add(new Token(value.get(0).kind(), value.get(0).text(), spaced));
        bound.addAll(value.subList(1, value.size()));
      }
    }
    return Tokens.of(bound);
  }
}
