package amaze.index.hazard;

import static amaze.index.hazard.TableLimits.UNLIMITED;

import amaze.catalog.Table;
import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * What one expression can do on any row that its table accepts: whether it can fail, whose
 * functions it calls, and how large its result can be. It reads the spelling of pg_get_indexdef(),
 * in which each operation has its own brackets, each cast is written out, and each name outside
 * pg_catalog has its schema. Whatever is not known to succeed counts as able to fail.
 */
final class ExpressionAnalysis {
  /** Enough for any number, time or other value of a fixed size that an expression gives. */
  private static final long SMALL = 32;

  /** A character of four bytes can take six in the other case. */
  private static final double CASE_GROWTH = 1.5;

  /** A tsvector holds at most 1 MB, and a text of this size stays well below that. */
  private static final long LONGEST_DOCUMENT = 50_000;

  private static final List<String> INTEGERS = List.of("smallint", "integer", "bigint", "numeric");
  private static final String STRINGS = "text|character varying|bpchar|character";
  private static final String FIXED =
      "smallint|integer|bigint|real|double precision|boolean|date|time.*|interval|uuid";

  /** The casts that succeed for every value, apart from those to text and to a wider integer. */
  private static final Map<String, String> SAFE_CASTS =
      Map.of(
          "timestamp without time zone", "date|time without time zone",
          "smallint", "real|double precision",
          "integer", "real|double precision|boolean",
          "bigint", "real|double precision",
          "real", "double precision",
          "boolean", "integer");

  /**
   * @param bytes the most that it takes
   * @param sizedAs the spellings of the values that are as large as this one
   */
  record Value(String type, long bytes, boolean constant, Set<String> sizedAs) {
    static Value of(String type, long bytes) {
      return new Value(type, Math.min(bytes, UNLIMITED), false, Set.of());
    }

    static Value ofType(String type) {
      return of(type, type.matches(FIXED) ? SMALL : UNLIMITED);
    }
  }

  private final Table table;
  private final TableLimits limits;
  private final List<String> failures = new ArrayList<>();
  private final Set<String> functions = new TreeSet<>();
  private final Set<String> constraints = new TreeSet<>();
  private final Value value;

  ExpressionAnalysis(Table table, TableLimits limits, String sql) {
    this.table = table;
    this.limits = limits;
    this.value = of(Tokens.of(sql));
  }

  Value value() {
    return value;
  }

  boolean canFail() {
    return !failures.isEmpty();
  }

  /** The functions and operators from outside pg_catalog. */
  Set<String> functions() {
    return functions;
  }

  /** The constraints and indexes that the answers rest on. */
  Set<String> constraints() {
    return constraints;
  }

  private Value of(Tokens given) {
    Tokens expression = given.unwrapped();
    int earlier = failures.size();
    Value found = compute(expression);
    if (failures.size() > earlier) {
      limits
          .evaluates(expression)
          .ifPresent(
              name -> {
                constraints.add(name);
                failures.subList(earlier, failures.size()).clear();
              });
    }
    Optional<TableLimits.Limit> limit =
        limits.limit(expression).filter(its -> its.bytes() < found.bytes());
    limit.ifPresent(its -> constraints.add(its.constraint()));
    Set<String> sizedAs = new HashSet<>(found.sizedAs());
    sizedAs.add(TableLimits.spelling(expression));
    return new Value(
        found.type(),
        limit.map(TableLimits.Limit::bytes).orElse(found.bytes()),
        found.constant(),
        sizedAs);
  }

  private Value compute(Tokens tokens) {
    if (tokens.size() == 1) {
      return atom(tokens);
    }
    int logic = tokens.find("and", "or", "not", "is");
    if (logic < tokens.size()) {
      Tokens right = tokens.from(tokens.get(logic).is("is") ? tokens.find("from") + 1 : logic + 1);
      List.of(tokens.slice(0, logic), right).stream().filter(t -> t.size() > 0).forEach(this::of);
      return Value.ofType("boolean");
    }
    int infix = tokens.find(token -> token.kind() == Token.Kind.OPERATOR || isInfixWord(token));
    if (infix > 0 && infix < tokens.size()) {
      return operation(tokens, infix);
    }
    int cast = tokens.find("::");
    if (cast < tokens.size() && tokens.afterType(cast + 1) == tokens.size()) {
      return cast(tokens, of(tokens.slice(0, cast)), tokens.from(cast + 1));
    }
    int open = tokens.afterName(0);
    if (tokens.get(0).isName() && tokens.get(open).is("(", "[")) {
      return call(tokens, open);
    }
    return unknown(tokens);
  }

  private static boolean isInfixWord(Token token) {
    return token.text().matches("OPERATOR|COLLATE|AT");
  }

  private Value atom(Tokens tokens) {
    Token token = tokens.get(0);
    if (token.isLiteral() || token.is("true", "false", "null")) {
      return new Value(
          token.text().matches("\\d+") ? "integer" : "",
          token.text().length() * limits.characterBytes(),
          true,
          Set.of());
    }
    return table
        .column(token.name())
        .map(column -> Value.of(column.type(), limits.bytesOfType(column)))
        .orElseGet(() -> fails(tokens, ""));
  }

  private Value operation(Tokens tokens, int at) {
    Token operator = tokens.get(at);
    Value left = of(tokens.slice(0, at));
    if (operator.is("collate")) {
      return left;
    }
    if (operator.is("at")) {
      return inZone(tokens, left, tokens.from(at + 3));
    }
    Tokens other = tokens.from(operator.is("operator") ? tokens.after(at + 1) : at + 1);
    Value right = of(other);
    if (operator.is("operator")) {
      Tokens name = tokens.inside(at + 1);
      if (name.get(name.size() - 1).isComparison()) {
        return Value.ofType("boolean");
      }
      functions.add(name.text());
      return Value.ofType("");
    }
    if (operator.isComparison()) {
      return Value.ofType("boolean");
    }
    // The type json keeps escapes that these operators then refuse.
    if (operator.is("->", "#>", "->>", "#>>") && left.type().equals("jsonb") && right.constant()) {
      return Value.ofType(operator.is("->", "#>") ? "jsonb" : "text");
    }
    if (operator.is("||") && left.type().matches(STRINGS) && right.type().matches(STRINGS)) {
      return Value.of("text", left.bytes() + right.bytes());
    }
    if (operator.is("/", "%") && isInteger(left) && isInteger(right) && isPositive(other)) {
      return Value.ofType("bigint");
    }
    return Math.max(left.bytes(), right.bytes()) <= 2 * SMALL
        ? failsSmall(tokens, left.type())
        : fails(tokens, "");
  }

  private static boolean isInteger(Value value) {
    return value.type().matches("smallint|integer|bigint");
  }

  private boolean isPositive(Tokens divisor) {
    Optional<String> constraint = limits.keepsPositive(divisor);
    constraint.ifPresent(constraints::add);
    return constraint.isPresent() || divisor.text().matches("[1-9]\\d*");
  }

  /** In any zone but UTC, the first or the last timestamp has no counterpart. */
  private Value inZone(Tokens whole, Value time, Tokens zone) {
    String type =
        time.type().equals("timestamp with time zone")
            ? "timestamp without time zone"
            : "timestamp with time zone";
    return zone.unwrapped().get(0).value().matches("(?i)(Etc/)?(UTC|GMT)")
        ? Value.ofType(type)
        : failsSmall(whole, type);
  }

  private Value cast(Tokens whole, Value from, Tokens target) {
    String type = target.text().replaceAll("\\([\\d,]*\\)", "");
    if (from.constant()) {
      if (type.equals("regconfig") && whole.get(0).value().contains(".")) {
        functions.add("the text search configuration " + whole.get(0).value());
      }
      return new Value(type, from.bytes(), true, Set.of());
    }
    if (type.matches(STRINGS)) {
      if (from.type().matches(STRINGS + "|.*\\.citext")) {
        return new Value(type, from.bytes(), false, from.sizedAs());
      }
      // Printed, a value can be much longer than it is when it is stored.
      if (!from.type().contains(".")) {
        return Value.of(type, from.type().matches(FIXED) ? 2 * SMALL : UNLIMITED);
      }
    }
    boolean widens =
        isInteger(from) && INTEGERS.indexOf(target.text()) >= INTEGERS.indexOf(from.type());
    return widens || target.text().matches(SAFE_CASTS.getOrDefault(from.type(), ""))
        ? Value.of(type, SMALL)
        : fails(whole, type);
  }

  private Value call(Tokens tokens, int open) {
    String name = tokens.get(0).name();
    boolean subscript = tokens.get(open).is("[") && !name.equals("array");
    if (tokens.after(open) != tokens.size() && !subscript) {
      return unknown(tokens);
    }
    if (subscript) {
      return subscript(tokens, open);
    }
    List<Tokens> texts = arguments(tokens.inside(open), name);
    List<Value> arguments = texts.stream().map(this::of).toList();
    if (open > 1) {
      functions.add(tokens.slice(0, open).text());
      return Value.ofType("");
    }
    if (arguments.stream().allMatch(Value::constant)) {
      return new Value("", SMALL, true, Set.of());
    }
    return builtIn(tokens, name, texts, arguments);
  }

  private Value subscript(Tokens tokens, int open) {
    Value whole = of(tokens.slice(0, open));
    for (int at = open; at < tokens.size(); at = tokens.after(at)) {
      if (!tokens.get(at).is("[") || !of(tokens.inside(at)).constant()) {
        return fails(tokens, "");
      }
    }
    return Value.ofType(whole.type().replace("[]", ""));
  }

  /** Those of EXTRACT, TRIM and SUBSTRING are set off by keywords. */
  private static List<Tokens> arguments(Tokens list, String function) {
    boolean keyword = function.matches("extract|trim") && list.find("from") < list.size();
    return list.from(keyword || list.get(0).is("variadic") ? 1 : 0).split(",").stream()
        .flatMap(part -> part.split("from").stream())
        .flatMap(part -> part.split("for").stream())
        .map(part -> part.from(part.get(0).is("variadic") ? 1 : 0))
        .filter(part -> part.size() > 0)
        .toList();
  }

  /** With one argument that varies, these fail for all rows or for none, which a build shows. */
  private Value builtIn(Tokens whole, String name, List<Tokens> texts, List<Value> arguments) {
    List<Value> varying = arguments.stream().filter(each -> !each.constant()).toList();
    Value first = varying.get(0);
    if (name.matches("coalesce|nullif|greatest|least")) {
      long most = arguments.stream().mapToLong(Value::bytes).max().orElseThrow();
      return new Value(first.type(), most, false, varying.size() == 1 ? first.sizedAs() : Set.of());
    }
    boolean string = first.type().matches(STRINGS);
    if (varying.size() > 1 || (name.matches("left|right|substr.*|split_part") && !string)) {
      return fails(whole, "");
    }
    return switch (name) {
      case "lower", "upper", "initcap" ->
          string
              ? new Value("text", (long) (first.bytes() * CASE_GROWTH), false, first.sizedAs())
              : Value.of("", first.bytes());
      case "btrim", "ltrim", "rtrim", "trim", "split_part" ->
          new Value("text", first.bytes(), false, first.sizedAs());
      case "left", "right", "substr", "substring" -> part(name, texts, first);
      case "reverse" -> Value.of("text", first.bytes());
      case "replace", "translate", "jsonb_extract_path_text" -> Value.ofType("text");
      case "md5", "sha256", "jsonb_typeof" -> Value.of("text", SMALL);
      case "length", "char_length", "character_length", "octet_length", "cardinality", "hashtext" ->
          Value.ofType("integer");
      case "extract", "date_part" -> Value.of("numeric", SMALL);
      case "date" -> cast(whole, first, Tokens.of("date"));
      case "timezone" -> inZone(whole, first, texts.get(0));
      case "date_trunc" ->
          texts.get(0).get(0).value().matches("(?i)dec.*|c.*|mil(?!lis).*") || texts.size() > 2
              ? failsSmall(whole, first.type())
              : Value.ofType(first.type());
      case "to_tsvector" ->
          first.bytes() <= LONGEST_DOCUMENT ? Value.ofType("tsvector") : fails(whole, "tsvector");
      default -> fails(whole, "");
    };
  }

  /** A part of a string, whose length is the last argument unless it runs to the end. */
  private Value part(String name, List<Tokens> texts, Value string) {
    String last = texts.get(texts.size() - 1).text();
    boolean counted =
        texts.size() == (name.startsWith("substr") ? 3 : 2) && last.matches("\\d{1,9}");
    long most = counted ? Long.parseLong(last) * limits.characterBytes() : UNLIMITED;
    return new Value("text", Math.min(most, string.bytes()), false, string.sizedAs());
  }

  /** What cannot be taken apart may still call a user's function. */
  private Value unknown(Tokens tokens) {
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i + 1).is(".") && tokens.get(i + 3).is("(")) {
        functions.add(tokens.slice(i, i + 3).text());
      }
    }
    return fails(tokens, "");
  }

  private Value failsSmall(Tokens expression, String type) {
    return Value.of(fails(expression, type).type(), SMALL);
  }

  private Value fails(Tokens expression, String type) {
    failures.add(expression.text());
    return Value.ofType(type);
  }
}
