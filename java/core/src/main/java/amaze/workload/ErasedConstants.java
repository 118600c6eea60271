package amaze.workload;

import amaze.catalog.SelectivitySampler;
import amaze.catalog.Table;
import amaze.plan.ScanPredicate;
import amaze.sql.Quoting;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Infers the constants inside a searched expression, without which no index could match it. Of the
 * values that a constant can have, it takes the one under which a search finds as many rows as the
 * statement's calls did.
 *
 * <pre>
 * headers -&gt;&gt; $1 = $2            a key that the column's documents have
 * date_trunc($1, at) = $2        a unit
 * left(code, $1) = $2            a length, and for split_part a separator
 * to_tsvector($1, body) @@ $2    the language of the column's text
 * </pre>
 */
final class ErasedConstants {
  private static final int MOST_CHOICES = 24;

  /** A choice must explain the rows of a call this many times better than any other. */
  private static final double CLEAR_LEAD = 1.5;

  /**
   * With no rows to go by, nobody is taken to search by a key whose values each have more of the
   * rows.
   */
  private static final double SELECTIVE_SHARE = 0.01;

  private static final List<String> UNITS =
      List.of("minute", "hour", "day", "week", "month", "quarter", "year");

  private static final List<String> SEPARATORS = List.of("@", "-", "/", ".", ":", "_", " ", ",");

  private static final List<String> LENGTHS =
      IntStream.rangeClosed(1, 12).mapToObj(Integer::toString).toList();

  private final SelectivitySampler sampler;
  private final String role;
  private final int offset;
  private final Optional<Double> rowsFound;
  private final Map<Integer, String> values = new TreeMap<>();
  private final List<ValueAssumption> guesses = new ArrayList<>();

  /**
   * The plan is a generic one, whose parameters have numbers this much higher than the statement's.
   *
   * @param rowsFound the rows of a call, where they are those that its conditions let through
   */
  ErasedConstants(
      SelectivitySampler sampler,
      String role,
      List<ScanPredicate> searches,
      int offset,
      Optional<Double> rowsFound) {
    this.sampler = sampler;
    this.role = role;
    this.offset = offset;
    this.rowsFound = rowsFound;
    searches.forEach(this::infer);
  }

  /** By the statement's own parameter numbers. */
  Map<Integer, String> values() {
    return values;
  }

  List<ValueAssumption> guesses() {
    return guesses;
  }

  private void infer(ScanPredicate predicate) {
    Tokens expression = Tokens.of(predicate.key().sql());
    List<Integer> parameters = expression.parameters();
    if (parameters.isEmpty()
        || parameters.stream()
            .anyMatch(number -> number <= offset || values.containsKey(number - offset))) {
      return;
    }
    List<Map<Integer, String>> choices = List.of(Map.of());
    for (int i = 0; i < expression.size(); i++) {
      int place = i;
      if (expression.get(place).isParameter()) {
        choices =
            choices.stream()
                .flatMap(
                    earlier ->
                        possible(predicate.table(), expression, place, earlier).stream()
                            .map(
                                value ->
                                    with(earlier, expression.get(place).parameterNumber(), value)))
                .limit(MOST_CHOICES)
                .toList();
      }
    }
    best(predicate, expression, choices)
        .ifPresent(
            chosen -> {
              chosen.forEach((number, value) -> values.put(number - offset, value));
              predicate.key().columns(predicate.table()).stream()
                  .findFirst()
                  .ifPresent(
                      column ->
                          guesses.add(
                              new ValueAssumption(
                                  predicate.table(), column, ValueAssumption.Kind.CONSTANT)));
            });
  }

  /** None where two choices fit alike: an index on the wrong one would serve nothing. */
  private Optional<Map<Integer, String>> best(
      ScanPredicate predicate, Tokens expression, List<Map<Integer, String>> choices) {
    if (choices.size() <= 1) {
      return choices.stream().findFirst();
    }
    Optional<Double> wanted = rowsFound.filter(any -> predicate.operator().equals("="));
    // A choice that fails on some row, as a cast to a number can, is not the one.
    Map<Map<Integer, String>, Double> misfits = new LinkedHashMap<>();
    for (Map<Integer, String> choice : choices) {
      sampler
          .rowsPerValue(role, predicate.table(), filled(expression, choice))
          .filter(
              rows ->
                  wanted.isPresent()
                      || rows <= Math.max(1, SELECTIVE_SHARE * predicate.table().storage().rows()))
          .ifPresent(
              rows ->
                  misfits.put(
                      choice,
                      wanted
                          .map(found -> Math.abs(Math.log(rows / Math.max(1, found))))
                          .orElse(0.0)));
    }
    double least = misfits.values().stream().min(Comparator.naturalOrder()).orElse(0.0);
    List<Map<Integer, String>> fitting =
        misfits.keySet().stream()
            .filter(choice -> misfits.getOrDefault(choice, 0.0) < least + Math.log(CLEAR_LEAD))
            .toList();
    return fitting.size() == 1 ? Optional.of(fitting.get(0)) : Optional.empty();
  }

  private List<String> possible(
      Table table, Tokens expression, int place, Map<Integer, String> earlier) {
    int open = place;
    while (open >= 0 && !expression.get(open).is("(")) {
      open = Math.min(open, expression.partner(open)) - 1;
    }
    Token operator = expression.get(place - 1);
    String function = expression.get(open - 1).isName() ? expression.get(open - 1).name() : "";
    Tokens enclosing = open < 0 ? expression : expression.inside(open);
    if (operator.text().matches("[-#]>>?")) {
      String document = filled(expression.slice(open + 1, place - 1), earlier);
      // A key that another follows holds an object, and the last one of ->> does not.
      boolean inner =
          expression.get(place + 1).is(")") && expression.get(place + 2).text().matches("[-#]>>?");
      return paths(table, document, operator.text().startsWith("#"), inner);
    }
    boolean first = place == open + 1;
    if (operator.is("[")) {
      // A subscript of a document, or the one key that jsonb_extract_path_text is given.
      boolean isCall = function.matches("jsonb?_extract_path(_text)?");
      return expression.get(place + 1).is("]") && (isCall || place == 2)
          ? paths(
              table,
              isCall ? filled(enclosing.split(",").get(0), earlier) : expression.get(0).text(),
              false,
              false)
          : List.of();
    }
    return switch (function) {
      case "date_trunc" -> first ? UNITS : List.of();
      case "to_tsvector" -> first ? language(table, enclosing.from(2)) : List.of();
      case "left", "right" -> LENGTHS;
      case "split_part" -> expression.get(place + 1).is(")") ? LENGTHS.subList(0, 3) : SEPARATORS;
      case "substr", "substring" -> expression.get(place + 1).is(")") ? LENGTHS : List.of("1");
      // A document is made of its parts with a space between them, and nothing for a missing one.
      default ->
          expression.get(0).is("to_tsvector") && (function.equals("coalesce") || operator.is("||"))
              ? List.of(operator.is("||") ? " " : "")
              : List.of();
    };
  }

  private List<String> paths(Table table, String document, boolean nested, boolean inner) {
    return sampler
        .ask(
            role,
            table,
            "(" + document + ")::jsonb",
            Resources.sql(ErasedConstants.class, "json-paths.sql"))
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
        .ask(role, table, sample, Resources.sql(ErasedConstants.class, "language.sql"))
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
