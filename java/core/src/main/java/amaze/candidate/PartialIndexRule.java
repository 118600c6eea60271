package amaze.candidate;

import amaze.catalog.Column;
import amaze.catalog.ColumnStatistics;
import amaze.index.Condition;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.ScanPredicate;
import amaze.workload.Evidence;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A B-tree on the rows that a statement can find. Its predicate is a condition that all calls have,
 * or it names the values that most rows have, so that it serves any of the others.
 *
 * <pre>
 * WHERE owner = ? AND deleted_at IS NULL  ->  (owner) WHERE deleted_at IS NULL
 * WHERE topic = ? AND phase &lt; 'running'   ->  (topic) WHERE phase &lt; 'running'
 * WHERE state = ?                         ->  (state) WHERE state &lt;&gt; 'done'
 * </pre>
 */
final class PartialIndexRule implements CandidateRule {
  private static final double FEW_ROWS = 0.25;

  /** The most rows that a condition may keep which every call has. */
  private static final double MOST_ROWS = 0.5;

  /** A column with more values holds data, and no state. Its values stay out of predicates. */
  private static final int FEW_VALUES = 50;

  /** Fewer calls may share a value by chance, unless it sets rows apart from the usual state. */
  private static final int ENOUGH_CALLS = 10;

  private static final double COMMON_SHARE = 0.15;
  private static final int LONGEST_VALUE = 100;

  /**
   * A statement that is prepared with a generic plan cannot use a predicate with a value. Unless
   * sampled calls show how it is planned, a whole index is therefore the safer one for most
   * operators, where it is affordable and serves as well.
   */
  @Override
  public Stream<Index> propose(TableAccessContext context) {
    return forOperators(
        context,
        context.statement().evidence().source() == Evidence.Source.SAMPLER ? ".*" : "IS .*|<>");
  }

  @Override
  public Stream<Index> fallbackIndexes(TableAccessContext context) {
    return forOperators(context, ".*");
  }

  private static Stream<Index> forOperators(TableAccessContext context, String operators) {
    List<ScanPredicate> searches =
        context
            .predicates()
            .filter(search -> search.place() == ScanPredicate.Place.FILTER)
            .filter(search -> search.operator().matches(operators))
            .toList();
    return Stream.concat(
            predicates(searches.stream().map(search -> conditions(context, search))),
            predicates(
                searches.stream()
                    .map(
                        search ->
                            asWritten(context, search)
                                .map(List::of)
                                .orElseGet(() -> conditions(context, search)))))
        .distinct()
        .flatMap(
            predicate ->
                Stream.concat(
                        Stream.of(Index.on(context.table(), predicate.get(0).column())),
                        context.btrees().stream())
                    .flatMap(index -> where(index, predicate).stream()));
  }

  /** All conditions together, and those of each search alone. */
  private static Stream<List<Condition>> predicates(Stream<List<Condition>> ofSearches) {
    List<List<Condition>> each = ofSearches.filter(found -> !found.isEmpty()).distinct().toList();
    return Stream.concat(
        Stream.of(each.stream().flatMap(List::stream).toList()).filter(any -> each.size() > 1),
        each.stream());
  }

  /** A comparison of a column that has few values with a constant. */
  private static Optional<Condition> asWritten(TableAccessContext context, ScanPredicate search) {
    List<String> values = search.literals().orElse(List.of());
    if (values.size() != 1
        || search.value().startsWith("ANY")
        || !search.operator().matches("[<>=]+")
        || !context.statement().isConstant(values.get(0))
        || !isPrintable(values.get(0))) {
      return Optional.empty();
    }
    return search
        .key()
        .column()
        .filter(column -> column.distinct() > 0 && column.distinct() <= FEW_VALUES)
        .filter(
            column ->
                hasEnoughCalls(context.statement().evidence())
                    || context
                        .distribution(column)
                        .filter(
                            found ->
                                !commonValues(found).isEmpty()
                                    && found.common().get(0).share() > MOST_ROWS)
                        .isPresent())
        .map(column -> new Condition(column, search.operator(), Optional.of(values.get(0))))
        .filter(
            condition ->
                context.evidence().share(context.table(), List.of(condition)) <= MOST_ROWS);
  }

  private static boolean hasEnoughCalls(Evidence evidence) {
    return evidence.isOfRealCalls() && evidence.calls() >= ENOUGH_CALLS;
  }

  /** A key that the predicate fixes is of no use beside others. */
  private static Optional<Index> where(Index index, List<Condition> predicate) {
    List<Key> keys =
        index.keys().stream()
            .filter(
                key ->
                    predicate.stream()
                        .noneMatch(
                            each ->
                                !each.operator().matches("[<>].*|IS NOT NULL")
                                    && key.column().equals(Optional.of(each.column()))))
            .toList();
    Index narrowed = keys.isEmpty() ? index : Index.btree(index.table(), keys);
    return Optional.of(narrowed.where(predicate))
        .filter(any -> narrowed.columns().stream().allMatch(Column::sortable));
  }

  /** What holds for the rows that a search finds and for few others, if anything does. */
  private static List<Condition> conditions(TableAccessContext context, ScanPredicate search) {
    Optional<Column> column = search.key().column();
    Optional<ColumnStatistics> found = column.flatMap(context::distribution);
    if (found.isEmpty()) {
      return List.of();
    }
    double nulls = found.get().nullShare();
    List<String> left = commonValues(found.get());
    List<Condition> same =
        List.of(new Condition(column.get(), search.operator(), Optional.empty()));
    List<Condition> notNull =
        nulls >= 1 - FEW_ROWS
            ? List.of(new Condition(column.get(), "IS NOT NULL", Optional.empty()))
            : List.of();
    return switch (search.operator()) {
      case "IS NULL" -> nulls <= MOST_ROWS ? same : List.of();
      case "IS NOT NULL" -> notNull;
      case "", "IS TRUE", "IS NOT FALSE" -> left.equals(List.of("f")) ? same : List.of();
      case "NOT", "IS FALSE", "IS NOT TRUE" -> left.equals(List.of("t")) ? same : List.of();
      case "=", "<>", "<", "<=", ">", ">=" ->
          notNull.isEmpty() && mayLeaveOut(context, search, found.get())
              ? withoutCommonValues(column.get(), found.get())
              : notNull;
      default -> List.of();
    };
  }

  /**
   * A drawn value does not show that rows of other values will come, as in a queue that is empty
   * just now. Nor does it show which value a call excludes, unless the recorded rows have settled
   * that.
   */
  private static boolean mayLeaveOut(
      TableAccessContext context, ScanPredicate search, ColumnStatistics distribution) {
    Evidence evidence = context.statement().evidence();
    return evidence.source() != Evidence.Source.STATISTICS
        || (distribution.distinct() > commonValues(distribution).size()
            && (evidence.calls() == 1 || !search.operator().equals("<>")));
  }

  /** A predicate that few rows pass, and that each search for a rare value implies. */
  static List<Condition> withoutCommonValues(Column column, ColumnStatistics distribution) {
    List<String> values = commonValues(distribution);
    return values.stream()
            .allMatch(
                value ->
                    isPrintable(value)
                        && (distribution.distinct() <= FEW_VALUES || value.matches("0?")))
        ? values.stream().map(value -> new Condition(column, "<>", Optional.of(value))).toList()
        : List.of();
  }

  /** None unless they and NULL leave few rows. */
  private static List<String> commonValues(ColumnStatistics distribution) {
    List<ColumnStatistics.Frequency> common =
        distribution.common().stream().filter(value -> value.share() >= COMMON_SHARE).toList();
    boolean fewOthers =
        distribution.nullShare()
                + common.stream().mapToDouble(ColumnStatistics.Frequency::share).sum()
            >= 1 - FEW_ROWS;
    return fewOthers ? common.stream().map(ColumnStatistics.Frequency::value).toList() : List.of();
  }

  private static boolean isPrintable(String value) {
    return value.length() <= LONGEST_VALUE && value.chars().noneMatch(Character::isISOControl);
  }
}
