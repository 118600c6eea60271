package amaze.sql;

import amaze.sql.Expression.Syntax;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Parses one run of tokens by splitting it at the operator that binds least. A part that it does
 * not understand becomes an opaque node and spoils no other, so it accepts any text.
 */
final class ExpressionParser {
  /** Below this depth of the tree, a part is opaque and has no arguments. */
  static final int DEEPEST = 200;

  /** As in "Operator Precedence" of PostgreSQL's manual, from the lowest. */
  private enum Precedence {
    OR,
    AND,
    NOT,
    IS,
    COMPARISON,
    MATCH,
    OTHER,
    SUM,
    PRODUCT,
    POWER,
    AT,
    COLLATE,
    SIGN,
    CAST,
    NONE
  }

  /** The reserved words and signs that stand between expressions. */
  private static final Set<String> SEPARATORS =
      Normaliser.words(
          ", ; : all as asc both by cross desc distinct do else except fetch for from full group"
              + " having inner intersect into join leading left limit natural offset on order placing"
              + " returning right select then trailing union using variadic when where window with");

  private static final Set<String> VALUE_FUNCTIONS =
      Normaliser.words(
          "current_catalog current_date current_role current_schema current_time current_timestamp"
              + " current_user localtime localtimestamp session_user system_user user");

  private final Tokens written;
  private final Tokens tokens;
  private final int depth;

  ExpressionParser(Tokens written, int depth) {
    this.written = written;
    this.tokens = written.unwrapped();
    this.depth = depth;
  }

  Expression parse() {
    if (depth >= DEEPEST || tokens.size() <= 1) {
      return atom(tokens.size() == 1 ? tokens.get(0) : Token.END);
    }
    List<Integer> separators = separators(tokens);
    if (!separators.isEmpty()) {
      boolean row =
          tokens.size() < written.size()
              && separators.stream().allMatch(i -> tokens.get(i).is(","));
      return node(row ? Syntax.ROW : Syntax.OPAQUE, "", tokens.splitAt(separators));
    }
    Precedence lowest = Precedence.NONE;
    List<Integer> places = new ArrayList<>();
    boolean inBetween = false;
    for (int i : tokens.positions(i -> i > 0 && infix(i) != Precedence.NONE)) {
      Precedence found = inBetween && tokens.get(i).is("and") ? Precedence.NONE : infix(i);
      inBetween = tokens.get(i).is("between") || (inBetween && !tokens.get(i).is("and"));
      if (found.compareTo(lowest) < 0) {
        lowest = found;
        places.clear();
      }
      if (found == lowest) {
        places.add(i);
      }
    }
    if (prefix().compareTo(lowest) < 0) {
      Syntax type = tokens.get(0).is("not") ? Syntax.NOT : Syntax.OPERATOR;
      return node(type, tokens.get(0).name(), List.of(tokens.from(1)));
    }
    return switch (lowest) {
      case NONE -> primary();
      case OR -> node(Syntax.OR, "", tokens.splitAt(places));
      case AND -> node(Syntax.AND, "", tokens.splitAt(places));
      default -> operation(places.get(places.size() - 1), lowest);
    };
  }

  private Precedence prefix() {
    Token first = tokens.get(0);
    if (first.kind() == Token.Kind.OPERATOR) {
      return first.is("+", "-") ? Precedence.SIGN : Precedence.OTHER;
    }
    return first.is("not") ? Precedence.NOT : Precedence.NONE;
  }

  private Precedence infix(int i) {
    Token token = tokens.get(i);
    if (tokens.get(i - 1).kind() == Token.Kind.OPERATOR || tokens.get(i - 1).is(".")) {
      return Precedence.NONE;
    }
    return switch (word(token)) {
      case "or" -> Precedence.OR;
      case "and" -> Precedence.AND;
      case "is" -> Precedence.IS;
      case "=", "<>", "!=", "<", "<=", ">", ">=" -> Precedence.COMPARISON;
      case "between", "in", "like", "ilike" -> Precedence.MATCH;
      case "operator" -> tokens.get(i + 1).is("(") ? Precedence.OTHER : Precedence.NONE;
      case "+", "-" -> Precedence.SUM;
      case "*", "/", "%" -> Precedence.PRODUCT;
      case "^" -> Precedence.POWER;
      case "at" -> tokens.reads(i + 1, "time", "zone") ? Precedence.AT : Precedence.NONE;
      case "collate" -> Precedence.COLLATE;
      case "::" -> Precedence.CAST;
      default -> token.kind() == Token.Kind.OPERATOR ? Precedence.OTHER : Precedence.NONE;
    };
  }

  private Expression operation(int at, Precedence precedence) {
    Tokens left = tokens.slice(0, at);
    Tokens right = tokens.from(at + 1);
    return switch (precedence) {
      case IS -> is(at);
      case MATCH -> match(at);
      case AT -> node(Syntax.AT_TIME_ZONE, "", List.of(left, right.from(2)));
      case COLLATE, CAST ->
          right.afterType(0) == right.size()
              ? node(
                  precedence == Precedence.CAST ? Syntax.CAST : Syntax.COLLATE,
                  right.text(),
                  List.of(left))
              : node(Syntax.OPAQUE, "", List.of(left, right));
      default -> operator(at);
    };
  }

  private Expression is(int at) {
    int end = Math.min(tokens.size(), at + tokens.from(at).find("from") + 1);
    String name = tokens.slice(at, end).text().toUpperCase(Locale.ROOT);
    return node(Syntax.IS, name, List.of(tokens.slice(0, at), tokens.from(end)));
  }

  private Expression match(int at) {
    int start = tokens.get(at - 1).is("not") ? at - 1 : at;
    String name = tokens.slice(start, at + 1).text().toUpperCase(Locale.ROOT);
    Tokens right = tokens.from(at + 1);
    List<Tokens> parts = new ArrayList<>(List.of(tokens.slice(0, start)));
    if (tokens.get(at).is("in") && right.isBracketed()) {
      parts.addAll(members(right));
      return node(Syntax.IN, name, parts);
    }
    parts.addAll(right.split("and"));
    parts.removeIf(part -> part.size() == 0);
    Syntax type =
        tokens.get(at).is("between") && parts.size() == 3 ? Syntax.BETWEEN : Syntax.OPAQUE;
    return node(tokens.get(at).is("like", "ilike") ? Syntax.LIKE : type, name, parts);
  }

  /** One from outside the search path reads OPERATOR(schema.=). */
  private Expression operator(int at) {
    boolean qualified = tokens.get(at).is("operator");
    Tokens name = qualified ? tokens.inside(at + 1) : tokens.slice(at, at + 1);
    Token sign = name.get(name.size() - 1);
    Tokens right = tokens.from(qualified ? tokens.after(at + 1) : at + 1);
    boolean quantified = right.get(0).is("any", "some", "all") && right.from(1).isBracketed();
    return new Expression(
        quantified ? Syntax.QUANTIFIED : Syntax.OPERATOR,
        written,
        name.get(name.size() - 3).name(),
        sign.is("!=") ? "<>" : sign.text(),
        List.of(child(tokens.slice(0, at)), child(right.from(quantified ? 1 : 0))));
  }

  private Expression atom(Token token) {
    if (token.isLiteral() || token.is("true", "false", "null")) {
      return node(Syntax.CONSTANT, token.isLiteral() ? token.value() : token.name(), List.of());
    }
    if (token.isName()) {
      return named(
          VALUE_FUNCTIONS.contains(word(token)) ? Syntax.CALL : Syntax.COLUMN, 1, List.of());
    }
    return node(token.isParameter() ? Syntax.PARAMETER : Syntax.OPAQUE, "", List.of());
  }

  private Expression primary() {
    int last = tokens.size() - 1;
    int open = tokens.partner(last);
    int afterName = tokens.get(0).isName() ? tokens.afterName(0) : -1;
    if (afterName == tokens.size()) {
      return named(Syntax.COLUMN, afterName, List.of());
    }
    if (open == afterName && open < last && tokens.get(last).is(")")) {
      return call(open);
    }
    if (open < last && tokens.get(last).is("]")) {
      return open == 1 && tokens.get(0).is("array")
          ? node(Syntax.ARRAY, "array", members(tokens.from(open)))
          : node(Syntax.SUBSCRIPT, "", List.of(tokens.slice(0, open), tokens.inside(open)));
    }
    int value = tokens.afterType(0);
    if (afterName > 0
        && tokens.get(value).kind() == Token.Kind.STRING
        && (value == last || tokens.get(0).is("interval"))) {
      return node(
          Syntax.CAST, tokens.slice(0, value).text(), List.of(tokens.slice(value, value + 1)));
    }
    List<Integer> brackets = tokens.positions(i -> tokens.partner(i) > i);
    return node(Syntax.OPAQUE, "", brackets.stream().map(tokens::inside).toList());
  }

  private Expression call(int open) {
    Tokens inside = tokens.inside(open);
    int as = inside.find("as");
    if (tokens.get(0).is("cast") && as < inside.size()) {
      return node(Syntax.CAST, inside.from(as + 1).text(), List.of(inside.slice(0, as)));
    }
    return named(
        tokens.get(0).is("row") ? Syntax.ROW : Syntax.CALL, open, members(tokens.from(open)));
  }

  /** A subquery is one member. Keywords separate the arguments of functions such as SUBSTRING. */
  private static List<Tokens> members(Tokens bracketed) {
    Tokens list = bracketed.inside(0);
    return list.get(0).is("select", "with", "values", "table")
        ? List.of(bracketed)
        : list.splitAt(separators(list));
  }

  private static List<Integer> separators(Tokens list) {
    return list.positions(i -> SEPARATORS.contains(word(list.get(i))) && separates(list, i));
  }

  /** Some of the words are also parts of an expression. */
  private static boolean separates(Tokens list, int i) {
    Token before = list.get(i - 1);
    return switch (word(list.get(i))) {
      case "by" -> before.is("group", "order", "partition");
      case "distinct" -> !before.is("is", "not");
      case "from" -> !before.is("distinct");
      case "with" -> !list.get(i + 1).is("time");
      case "left", "right" -> !list.get(i + 1).is("(");
      case "all" -> before.kind() != Token.Kind.OPERATOR && !before.is(")", "like", "ilike");
      default -> true;
    };
  }

  private static String word(Token token) {
    return token.kind() == Token.Kind.WORD ? token.name() : token.text();
  }

  private Expression named(Syntax type, int end, List<Tokens> arguments) {
    return new Expression(
        type, written, tokens.get(end - 3).name(), tokens.get(end - 1).name(), children(arguments));
  }

  private Expression node(Syntax type, String name, List<Tokens> arguments) {
    return new Expression(type, written, "", name, children(arguments));
  }

  private List<Expression> children(List<Tokens> parts) {
    List<Expression> children = new ArrayList<>(parts.size());
    for (Tokens part : parts) {
      if (part.size() > 0) {
        children.add(child(part));
      }
    }
    return Collections.unmodifiableList(children);
  }

  private Expression child(Tokens part) {
    return new ExpressionParser(part, depth + 1).parse();
  }
}
