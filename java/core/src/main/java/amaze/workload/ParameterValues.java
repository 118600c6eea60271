package amaze.workload;

import amaze.catalog.ColumnStatistics;
import amaze.catalog.Table;
import amaze.plan.Comparison;
import amaze.plan.Plan;
import amaze.plan.PlanRelations;
import amaze.plan.PlanRelations.ScanColumn;
import amaze.sql.Quoting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Draws values from the statistics for the normalised constants. A generic plan is no substitute:
 * on a skewed column it can cost a hundred times what the plan that ran did.
 */
final class ParameterValues {

  private static final double DOMINANT_SHARE = 0.5;

  /** A value with this many times the rows of the median one may need another plan. */
  private static final double HEAVY = 4;

  private static final int ARRAY_LENGTH = 3;
  private static final int PATTERN_LENGTH = 40;

  /** The comparisons of one column, in one scan, against bare parameters. */
  private record ComparedColumn(
      ScanColumn target, ColumnStatistics distribution, List<Comparison> tests) {}

  private final List<ComparedColumn> columns = new ArrayList<>();
  private final Set<Integer> compared = new HashSet<>();
  private final int offset;
  private final boolean looksBack;

  /**
   * The plan's parameters have numbers that are higher than the statement's by the offset.
   *
   * @param looksBack whether it counts back from the present, and so asks for the few recent rows
   */
  ParameterValues(
      Plan generic,
      PlanRelations scans,
      int offset,
      boolean looksBack,
      Function<ScanColumn, Optional<ColumnStatistics>> statistics) {
    this.offset = offset;
    this.looksBack = looksBack;
    Map<List<String>, ComparedColumn> byColumn = new LinkedHashMap<>();
    generic.nodes().stream()
        .flatMap(node -> node.conditions().stream())
        .flatMap(condition -> Comparison.in(condition.expression()).stream())
        .flatMap(test -> Stream.of(test, test.mirrored()))
        .filter(test -> !test.left().columns().isEmpty() && test.right().columns().isEmpty())
        .forEach(
            test -> {
              test.right()
                  .expression()
                  .tokens()
                  .parameters()
                  .forEach(number -> compared.add(number - offset));
              List<ScanColumn> targets = scans.resolve(test.left());
              if (!targets.isEmpty() && !parameters(test).isEmpty()) {
                ScanColumn target = targets.get(0);
                statistics
                    .apply(target)
                    .map(
                        distribution ->
                            byColumn.computeIfAbsent(
                                List.of(target.scan().alias(), target.column().name()),
                                any -> new ComparedColumn(target, distribution, new ArrayList<>())))
                    .ifPresent(comparedColumn -> comparedColumn.tests().add(test));
              }
            });
    // Partitions repeat the same predicates.
    Set<Set<Integer>> seen = new HashSet<>();
    for (ComparedColumn comparedColumn : byColumn.values()) {
      if (seen.add(
          comparedColumn.tests().stream()
              .flatMap(test -> parameters(test).stream())
              .collect(Collectors.toSet()))) {
        columns.add(comparedColumn);
      }
    }
  }

  /** How many columns it draws values for. */
  int columns() {
    return Math.max(1, columns.size());
  }

  /** Whether a made-up value for this parameter would mislead the planner about some column. */
  boolean affectsEstimates(int parameter) {
    return compared.contains(parameter);
  }

  /**
   * Values by parameter number.
   *
   * @param rowFactor how many times as many rows as with typical values the predicates should
   *     select
   */
  Map<Integer, String> draw(double rowFactor, Scenario scenario, IntPredicate isArray) {
    Map<Integer, String> values = new HashMap<>();
    double factor = Math.pow(rowFactor, 1.0 / columns());
    for (ComparedColumn column : columns) {
      ColumnStatistics distribution = column.distribution();
      List<String> known = distribution.valuesNear(share(column, scenario) * factor);
      int taken = 0;
      for (Comparison test : known.isEmpty() ? List.<Comparison>of() : column.tests()) {
        for (int parameter : parameters(test)) {
          if (values.containsKey(parameter)) {
            continue;
          }
          if (test.isRange() && !test.list()) {
            bound(column, test, factor).ifPresent(value -> values.put(parameter, value));
          } else if (test.list() && isArray.test(parameter)) {
            values.put(parameter, Quoting.array(known.stream().limit(ARRAY_LENGTH).toList()));
          } else if (test.isLike()) {
            values.put(parameter, pattern(known.get(0)));
          } else if (test.operator().equals("<>") && !test.list() && factor < 1) {
            values.put(parameter, distribution.valuesNear(1 - factor).get(0));
          } else if (test.isEquality() || test.operator().matches("<>|IS .*FROM")) {
            // Equal values would let the planner merge the members of a list.
            values.put(parameter, known.get(taken++ % known.size()));
          }
        }
      }
    }
    return values;
  }

  /** The share of the rows that have the value to be drawn. */
  private static double share(ComparedColumn column, Scenario scenario) {
    ColumnStatistics distribution = column.distribution();
    double typical = distribution.typicalShare();
    if (column.tests().stream().anyMatch(Comparison::isLike)) {
      return typical;
    }
    if (isDominated(distribution) && scenario.selective().isPresent()) {
      boolean excludes = column.tests().stream().anyMatch(test -> test.operator().equals("<>"));
      return scenario.selective().get() == excludes
          ? distribution.common().get(0).share()
          : typical;
    }
    double left = scenario.rank() * (1 - distribution.nullShare());
    for (ColumnStatistics.Frequency value : distribution.common()) {
      left -= value.share();
      if (left <= 0) {
        return scenario.rank() < 1 && value.share() >= HEAVY * typical ? value.share() : typical;
      }
    }
    return typical;
  }

  private static boolean isDominated(ColumnStatistics distribution) {
    return !distribution.common().isEmpty()
        && distribution.common().get(0).share() > DOMINANT_SHARE;
  }

  /** The typical values that could be far from the real ones. */
  List<ValueAssumption> assumptions() {
    List<ValueAssumption> assumptions = new ArrayList<>();
    for (ComparedColumn column : columns) {
      Table table = column.target().scan().table();

      if (column.tests().stream().anyMatch(Comparison::isRange)) {
        assumptions.add(
            new ValueAssumption(table, column.target().column(), ValueAssumption.Assumed.RANGE));
      } else if (isDominated(column.distribution())) {
        assumptions.add(
            new ValueAssumption(
                table, column.target().column(), ValueAssumption.Assumed.RARE_VALUE));
      }
    }
    return assumptions;
  }

  private List<Integer> parameters(Comparison test) {
    return test.right().bareParameters().stream()
        .filter(number -> number > offset)
        .map(number -> number - offset)
        .toList();
  }

  private Optional<String> bound(ComparedColumn column, Comparison test, double factor) {
    boolean lower = test.operator().startsWith(">");
    boolean bounded =
        column.tests().stream()
            .anyMatch(other -> other.isRange() && other.operator().startsWith(">") != lower);
    boolean recent =
        looksBack && lower && column.target().column().type().matches("date|timestamp.*");
    double share = Math.min(1, factor * ValueAssumption.shareOfRange(bounded || recent));
    double upper = bounded ? 0.5 + share / 2 : share;
    return column.distribution().quantile(lower ? 1 - upper : upper);
  }

  /**
   * Nothing shows whether the pattern was anchored, so it is one that no plain B-tree could serve.
   * It holds a whole value, since many may share a start. The recorded rows show if it finds more.
   */
  private static String pattern(String value) {
    int length = Math.min(PATTERN_LENGTH, value.codePointCount(0, value.length()));
    return "%"
        + value.substring(0, value.offsetByCodePoints(0, length)).replaceAll("[%_\\\\]", "\\\\$0")
        + "%";
  }
}
