package amaze.workload;

import amaze.catalog.SelectivitySampler;
import amaze.catalog.Table;
import amaze.db.Samples;
import amaze.plan.ScanPredicate;
import amaze.sql.Expression;
import amaze.sql.Expression.Syntax;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Infers the normalised constants inside a predicate's expression, without which no index could
 * match it. Of the values that a constant can have, it takes the one under which the predicate
 * selects as many rows as the statement's calls did.
 *
 * <pre>
 * headers -&gt;&gt; $1 = $2            a key that the column's documents have
 * date_trunc($1, at) = $2        a unit
 * left(code, $1) = $2            a length, and for split_part a separator
 * to_tsvector($1, body) @@ $2    the language of the column's text
 * </pre>
 */
final class ExpressionConstants {
  private static final int MOST_CHOICES = 24;

  /** A choice must explain the rows of a call this many times better than any other. */
  private static final double CLEAR_LEAD = 1.5;

  /**
   * Without a row count, a key is ruled out if each of its values has a larger share of the rows.
   */
  private static final double SELECTIVE_SHARE = 0.01;

  private static final String[] JSON_OPERATORS = {"->", "->>", "#>", "#>>"};
  private static final List<String> UNITS =
      List.of("minute", "hour", "day", "week", "month", "quarter", "year");

  private static final List<String> SEPARATORS = List.of("@", "-", "/", ".", ":", "_", " ", ",");

  private static final List<String> LENGTHS =
      IntStream.rangeClosed(1, 12).mapToObj(Integer::toString).toList();

  private final SelectivitySampler sampler;
  private final Samples samples;
  private final String role;
  private final int offset;
  private final Optional<Double> rowsFound;
  private final Map<Integer, String> values = new TreeMap<>();
  private final List<ValueAssumption> assumptions = new ArrayList<>();

  /**
   * The plan is a generic one, whose parameters have numbers this much higher than the statement's.
   *
   * @param rowsFound the rows of a call, where they are those that its conditions let through
   */
  ExpressionConstants(
      DatabaseContext server,
      String role,
      List<ScanPredicate> predicates,
      int offset,
      Optional<Double> rowsFound) {
    this.sampler = server.probe();
    this.samples = server.session().samples();
    this.role = role;
    this.offset = offset;
    this.rowsFound = rowsFound;
    predicates.forEach(this::infer);
  }

  /** By the statement's own parameter numbers. */
  Map<Integer, String> values() {
    return values;
  }

  List<ValueAssumption> assumptions() {
    return assumptions;
  }

  private void infer(ScanPredicate predicate) {
    Tokens expression = Tokens.of(predicate.key().sql());
    List<Integer> parameters = expression.parameters();
    if (parameters.isEmpty()
        || parameters.stream()
            .anyMatch(number -> number <= offset || values.containsKey(number - offset))) {
      return;
    }
    String question =
        "constants of %s %s in %s for rows_%d"
            .formatted(
                expression.text(),
                predicate.operator(),
                predicate.table().sql(),
                Math.round(rowsFound.orElse(0.0)));
    samples
        .answer(question, () -> choose(predicate, expression).map(ExpressionConstants::json))
        .ifPresent(
            chosen -> {
              parameters.stream()
                  .filter(number -> chosen.path("constants").has(number.toString()))
                  .forEach(
                      number ->
                          values.put(
                              number - offset,
                              chosen.path("constants").path(number.toString()).asText()));
              predicate.key().columns(predicate.table()).stream()
                  .findFirst()
                  .ifPresent(
                      column ->
                          assumptions.add(
                              new ValueAssumption(
                                  predicate.table(), column, ValueAssumption.Assumed.CONSTANT)));
            });
  }

  private static JsonNode json(Map<Integer, String> chosen) {
    ObjectNode json = Json.object();
    chosen.forEach(
        (number, value) -> json.withObjectProperty("constants").put(number.toString(), value));
    return json;
  }

  private Optional<Map<Integer, String>> choose(ScanPredicate predicate, Tokens expression) {
    List<Map<Integer, String>> choices = List.of(Map.of());
    for (Expression parameter : expression.expression().nodes()) {
      if (parameter.is(Syntax.PARAMETER)) {
        int number = parameter.tokens().lastParameter();
        choices =
            choices.stream()
                .flatMap(
                    earlier ->
                        possible(predicate.table(), expression.expression(), parameter, earlier)
                            .stream()
                            .map(value -> with(earlier, number, value)))
                .limit(MOST_CHOICES)
                .toList();
      }
    }
    return best(predicate, expression, choices);
  }

  /** None where two choices fit alike: an index on the wrong one would serve nothing. */
  private Optional<Map<Integer, String>> best(
      ScanPredicate predicate, Tokens expression, List<Map<Integer, String>> choices) {
    if (choices.size() <= 1) {
      return choices.stream().findFirst();
    }
    Optional<Double> wanted = rowsFound.filter(any -> predicate.operator().equals("="));
    // A choice that fails on some row, as a cast to a number can, is not the one.
    Map<Map<Integer, String>, Double> logErrors = new LinkedHashMap<>();
    for (Map<Integer, String> choice : choices) {
      sampler
          .rowsPerValue(role, predicate.table(), filled(expression, choice))
          .filter(
              rows ->
                  wanted.isPresent()
                      || rows <= Math.max(1, SELECTIVE_SHARE * predicate.table().storage().rows()))
          .ifPresent(
              rows ->
                  logErrors.put(
                      choice,
                      wanted
                          .map(found -> Math.abs(Math.log(rows / Math.max(1, found))))
                          .orElse(0.0)));
    }
    double least = logErrors.values().stream().min(Comparator.naturalOrder()).orElse(0.0);
    List<Map<Integer, String>> fitting =
        logErrors.keySet().stream()
            .filter(choice -> logErrors.getOrDefault(choice, 0.0) < least + Math.log(CLEAR_LEAD))
            .toList();
    return fitting.size() == 1 ? Optional.of(fitting.get(0)) : Optional.empty();
  }

  private List<String> possible(
      Table table, Expression key, Expression parameter, Map<Integer, String> earlier) {
    Expression user = parent(key, parameter);
    Expression above = parent(key, user);
    boolean first = user.left().equals(parameter);
    boolean last = user.arguments().indexOf(parameter) == user.arguments().size() - 1;
    if (user.isNamed(Syntax.OPERATOR, JSON_OPERATORS) && !first) {
      // A key that another follows holds an object, and the last one of ->> does not.
      boolean inner = above.isNamed(Syntax.OPERATOR, JSON_OPERATORS) && above.left().equals(user);
      return paths(
          table, filled(user.left().tokens(), earlier), user.name().startsWith("#"), inner);
    }
    if (user.is(Syntax.SUBSCRIPT) && user.left().is(Syntax.COLUMN)) {
      return paths(table, user.left().text(), false, false);
    }
    if (user.is(Syntax.ARRAY)
        && first
        && last
        && above.name().matches("jsonb?_extract_path(_text)?")) {
      return paths(table, filled(above.left().tokens(), earlier), false, false);
    }
    boolean document = key.isNamed(Syntax.CALL, "to_tsvector");
    return switch (user.name()) {
      case "date_trunc" -> first ? UNITS : List.of();
      case "to_tsvector" -> first ? language(table, user.right().tokens()) : List.of();
      case "left", "right" -> LENGTHS;
      case "split_part" -> last ? LENGTHS.subList(0, 3) : SEPARATORS;
      case "substr", "substring" -> last ? LENGTHS : List.of("1");
      // A document is made of its parts with a space between them, and nothing for a missing one.
      case "||" -> document ? List.of(" ") : List.of();
      case "coalesce" -> document ? List.of("") : List.of();
      default -> List.of();
    };
  }

  private static Expression parent(Expression tree, Expression node) {
    return tree.nodes().stream()
        .filter(each -> each.arguments().contains(node))
        .findFirst()
        .orElse(Expression.NONE);
  }

  private List<String> paths(Table table, String document, boolean nested, boolean inner) {
    return sampler
        .askForNames(
            role,
            table,
            "(" + document + ")::jsonb",
            Resources.sql(ExpressionConstants.class, "json-paths.sql"))
        .stream()
        .flatMap(JsonNode::valueStream)
        .filter(
            path ->
                path.get("object").asBoolean() == inner && (nested || path.get("keys").size() == 1))
        .map(path -> Json.texts(path.get("keys")))
        .map(keys -> nested ? Quoting.array(keys) : keys.get(0))
        .toList();
  }

  private List<String> language(Table table, Tokens text) {
    String sample = text.text(token -> token.isParameter() ? "' '" : token.text());
    return sampler
        .askForNames(role, table, sample, Resources.sql(ExpressionConstants.class, "language.sql"))
        .stream()
        .map(JsonNode::asText)
        .toList();
  }

  private static String filled(Tokens expression, Map<Integer, String> values) {
    return expression.text(
        token -> {
          String value = token.isParameter() ? values.get(token.parameterNumber()) : null;
          // A bare number would be an array's subscript to ->, and a quoted one a pattern to
          // substring.
          return value == null
              ? token.text()
              : LENGTHS.contains(value) ? value : Quoting.literal(value);
        });
  }

  private static Map<Integer, String> with(Map<Integer, String> earlier, int number, String value) {
    Map<Integer, String> more = new TreeMap<>(earlier);
    more.put(number, value);
    return more;
  }
}
