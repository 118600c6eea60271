package amaze.index.hazard;

import static amaze.index.hazard.TableLimits.UNLIMITED;

import amaze.catalog.Table;
import amaze.sql.Expression;
import amaze.sql.Tokens;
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
  record ValueBound(String type, long bytes, boolean constant, Set<String> sizedAs) {
    static ValueBound of(String type, long bytes) {
      return new ValueBound(type, Math.min(bytes, UNLIMITED), false, Set.of());
    }

    static ValueBound ofType(String type) {
      return of(type, type.matches(FIXED) ? SMALL : UNLIMITED);
    }
  }

  private final Table table;
  private final TableLimits limits;

  private final Set<String> functions = new TreeSet<>();
  private final Set<String> constraints = new TreeSet<>();
  private final ValueBound value;
  private int failures;

  ExpressionAnalysis(Table table, TableLimits limits, String sql) {
    this.table = table;
    this.limits = limits;
    this.value = of(Tokens.of(sql).expression());
  }

  ValueBound value() {
    return value;
  }

  boolean canFail() {
    return failures > 0;
  }

  /** The functions and operators from outside pg_catalog. */
  Set<String> functions() {
    return functions;
  }

  /** The constraints and indexes that the answers rest on. */
  Set<String> constraints() {
    return constraints;
  }

  private ValueBound of(Expression expression) {
    int earlier = failures;
    ValueBound found = compute(expression);
    if (failures > earlier) {
      limits
          .evaluates(expression)
          .ifPresent(
              name -> {
                constraints.add(name);
                failures = earlier;
              });
    }
    Optional<TableLimits.Limit> limit =
        limits.limit(expression).filter(its -> its.bytes() < found.bytes());
    limit.ifPresent(its -> constraints.add(its.constraint()));
    Set<String> sizedAs = new HashSet<>(found.sizedAs());
    sizedAs.add(TableLimits.spelling(expression));
    return new ValueBound(
        found.type(),
        limit.map(TableLimits.Limit::bytes).orElse(found.bytes()),
        found.constant(),
        sizedAs);
  }

  private ValueBound compute(Expression expression) {
    return switch (expression.type()) {
      case AND, OR, NOT, IS -> {
        expression.arguments().forEach(this::of);
        yield ValueBound.ofType("boolean");
      }
      case CONSTANT -> {
        String text = expression.text();
        yield new ValueBound(
            text.matches("\\d+") ? "integer" : "",
            text.length() * limits.characterBytes(),
            true,
            Set.of());
      }
      case COLUMN ->
          table
              .column(expression.name())
              .map(column -> ValueBound.of(column.type(), limits.bytesOfType(column)))
              .orElseGet(() -> fails(""));
      case OPERATOR, QUANTIFIED -> operation(expression);
      case COLLATE -> of(expression.left());
      case AT_TIME_ZONE -> inZone(of(expression.left()), expression.right());
      case CAST -> cast(expression.left(), of(expression.left()), expression.name());
      case SUBSCRIPT -> {
        String type = of(expression.left()).type().replace("[]", "");
        yield of(expression.right()).constant() ? ValueBound.ofType(type) : fails("");
      }
      case CALL, ROW, ARRAY -> call(expression);
      case IN, BETWEEN, LIKE, PARAMETER, OPAQUE -> unknown(expression.tokens());
    };
  }

  private ValueBound operation(Expression operation) {
    ValueBound left = of(operation.left());
    if (operation.arguments().size() < 2) {
      return fails("");
    }
    ValueBound right = of(operation.right());
    String operator = operation.name();
    if (operator.matches("[<>]=?|=|<>")) {
      return ValueBound.ofType("boolean");
    }
    if (!operation.qualifier().isEmpty()) {
      functions.add(operation.left().tokens().gapTo(operation.right().tokens()).inside(1).text());
      return ValueBound.ofType("");
    }
    // The type json keeps escapes that these operators then refuse.
    if (operator.matches("[-#]>>?") && left.type().equals("jsonb") && right.constant()) {
      return ValueBound.ofType(operator.endsWith(">>") ? "text" : "jsonb");
    }
    if (operator.equals("||") && left.type().matches(STRINGS) && right.type().matches(STRINGS)) {
      return ValueBound.of("text", left.bytes() + right.bytes());
    }
    if (operator.equals("||") && left.type().equals("tsvector")) {
      return fails("tsvector");
    }
    if (operator.matches("[/%]")
        && isInteger(left)
        && isInteger(right)
        && isPositive(operation.right())) {
      return ValueBound.ofType("bigint");
    }
    return Math.max(left.bytes(), right.bytes()) <= 2 * SMALL ? failsSmall(left.type()) : fails("");
  }

  private static boolean isInteger(ValueBound value) {
    return value.type().matches("smallint|integer|bigint");
  }

  private boolean isPositive(Expression divisor) {
    Optional<String> constraint = limits.keepsPositive(divisor);
    constraint.ifPresent(constraints::add);
    return constraint.isPresent() || divisor.text().matches("[1-9]\\d*");
  }

  /** In any zone but UTC, the first or the last timestamp has no counterpart. */
  private ValueBound inZone(ValueBound time, Expression zone) {
    String type =
        time.type().equals("timestamp with time zone")
            ? "timestamp without time zone"
            : "timestamp with time zone";
    return zone.uncast().isLiteral() && zone.uncast().name().matches("(?i)(Etc/)?(UTC|GMT)")
        ? ValueBound.ofType(type)
        : failsSmall(type);
  }

  private ValueBound cast(Expression operand, ValueBound from, String target) {
    String type = target.replaceAll("\\([\\d,]*\\)", "");
    if (from.constant()) {
      if (type.equals("regconfig") && operand.uncast().name().contains(".")) {
        functions.add("the text search configuration " + operand.uncast().name());
      }
      return new ValueBound(type, from.bytes(), true, Set.of());
    }
    if (type.matches(STRINGS)) {
      if (from.type().matches(STRINGS + "|.*\\.citext")) {
        return new ValueBound(type, from.bytes(), false, from.sizedAs());
      }
      // Printed, a value can be much longer than it is when it is stored.
      if (!from.type().contains(".")) {
        return ValueBound.of(type, from.type().matches(FIXED) ? 2 * SMALL : UNLIMITED);
      }
    }
    boolean widens = isInteger(from) && INTEGERS.indexOf(target) >= INTEGERS.indexOf(from.type());
    return widens || target.matches(SAFE_CASTS.getOrDefault(from.type(), ""))
        ? ValueBound.of(type, SMALL)
        : fails(type);
  }

  private ValueBound call(Expression call) {
    // The first argument of EXTRACT is a keyword.
    List<Expression> texts =
        call.arguments().stream().skip(call.name().equals("extract") ? 1 : 0).toList();
    List<ValueBound> arguments = texts.stream().map(this::of).toList();
    if (!call.qualifier().isEmpty()) {
      Tokens tokens = call.tokens().unwrapped();
      functions.add(tokens.slice(0, tokens.afterName(0)).text());
      return ValueBound.ofType("");
    }
    return arguments.stream().allMatch(ValueBound::constant)
        ? new ValueBound("", SMALL, true, Set.of())
        : builtIn(call.name(), texts, arguments);
  }

  /** With one argument that varies, these fail for all rows or for none, which a build shows. */
  private ValueBound builtIn(String name, List<Expression> texts, List<ValueBound> arguments) {
    List<ValueBound> varying = arguments.stream().filter(each -> !each.constant()).toList();
    ValueBound first = varying.get(0);
    if (name.matches("coalesce|nullif|greatest|least")) {
      long most = arguments.stream().mapToLong(ValueBound::bytes).max().orElseThrow();
      return new ValueBound(
          first.type(), most, false, varying.size() == 1 ? first.sizedAs() : Set.of());
    }
    boolean string = first.type().matches(STRINGS);
    if (varying.size() > 1 || (name.matches("left|right|substr.*|split_part") && !string)) {
      return fails("");
    }
    return switch (name) {
      case "lower", "upper", "initcap" ->
          string
              ? new ValueBound("text", (long) (first.bytes() * CASE_GROWTH), false, first.sizedAs())
              : ValueBound.of("", first.bytes());
      case "btrim", "ltrim", "rtrim", "trim", "split_part" ->
          new ValueBound("text", first.bytes(), false, first.sizedAs());
      case "left", "right", "substr", "substring" -> part(name, texts, first);
      case "reverse" -> ValueBound.of("text", first.bytes());
      case "replace", "translate", "jsonb_extract_path_text" -> ValueBound.ofType("text");
      case "md5", "sha256", "jsonb_typeof" -> ValueBound.of("text", SMALL);
      case "length", "char_length", "character_length", "octet_length", "cardinality", "hashtext" ->
          ValueBound.ofType("integer");
      case "extract", "date_part" -> ValueBound.of("numeric", SMALL);
      case "date" -> cast(texts.get(0), first, "date");
      case "timezone" -> inZone(first, texts.get(0));
      case "date_trunc" ->
          texts.get(0).uncast().name().matches("(?i)dec.*|c.*|mil(?!lis).*") || texts.size() > 2
              ? failsSmall(first.type())
              : ValueBound.ofType(first.type());
      case "to_tsvector" ->
          first.bytes() <= LONGEST_DOCUMENT ? ValueBound.ofType("tsvector") : fails("tsvector");
      case "setweight", "strip" -> ValueBound.ofType("tsvector");
      default -> fails("");
    };
  }

  /** A part of a string, whose length is the last argument unless it runs to the end. */
  private ValueBound part(String name, List<Expression> texts, ValueBound string) {
    String last = texts.get(texts.size() - 1).text();
    boolean counted =
        texts.size() == (name.startsWith("substr") ? 3 : 2) && last.matches("\\d{1,9}");
    long most = counted ? Long.parseLong(last) * limits.characterBytes() : UNLIMITED;
    return new ValueBound("text", Math.min(most, string.bytes()), false, string.sizedAs());
  }

  /** What cannot be taken apart may still call a user's function. */
  private ValueBound unknown(Tokens tokens) {
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i + 1).is(".") && tokens.get(i + 3).is("(")) {
        functions.add(tokens.slice(i, i + 3).text());
      }
    }
    return fails("");
  }

  private ValueBound failsSmall(String type) {
    return ValueBound.of(fails(type).type(), SMALL);
  }

  private ValueBound fails(String type) {
    failures++;
    return ValueBound.ofType(type);
  }
}
