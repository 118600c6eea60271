package amaze.candidate;

import amaze.catalog.Column;
import amaze.catalog.ColumnStatistics;
import amaze.index.Condition;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.ScanPredicate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A B-tree on the few rows that a statement can find. Its predicate names the values that most rows
 * have and not the one searched for, so that it serves any of the others.
 *
 * <pre>
 * WHERE owner = ? AND deleted_at IS NULL  ->  (owner) WHERE deleted_at IS NULL
 * WHERE state = ?                         ->  (state) WHERE state &lt;&gt; 'done'
 * </pre>
 */
final class PartialIndexRule implements CandidateRule {
  private static final double FEW_ROWS = 0.25;
  private static final double COMMON_SHARE = 0.15;
  private static final int LONGEST_VALUE = 100;

  /**
   * A statement that is prepared with a generic plan cannot use a predicate with a value. So for
   * other operators a whole index is the safer one, where it is affordable and serves as well.
   */
  @Override
  public Stream<Index> propose(TableAccessContext context) {
    return forOperators(context, "IS .*|<>");
  }

  @Override
  public Stream<Index> fallbackIndexes(TableAccessContext context) {
    return forOperators(context, ".*");
  }

  private static Stream<Index> forOperators(TableAccessContext context, String operators) {
    List<List<Condition>> each =
        context
            .predicates()
            .filter(search -> search.place() == ScanPredicate.Place.FILTER)
            .filter(search -> search.operator().matches(operators))
            .map(search -> conditions(context, search))
            .filter(found -> !found.isEmpty())
            .distinct()
            .toList();
    Stream<List<Condition>> predicates =
        Stream.concat(
            each.stream(),
            Stream.of(each.stream().flatMap(List::stream).toList()).filter(any -> each.size() > 1));

    return predicates.flatMap(
        predicate ->
            Stream.concat(
                    context.btrees().stream(),
                    Stream.of(Index.on(context.table(), predicate.get(0).column())))
                .flatMap(index -> where(index, predicate).stream()));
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
                                !each.operator().matches("<>|IS NOT NULL")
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
      case "IS NULL" -> nulls <= FEW_ROWS ? same : List.of();
      case "IS NOT NULL", "<", "<=", ">", ">=" -> notNull;
      case "", "IS TRUE", "IS NOT FALSE" -> left.equals(List.of("f")) ? same : List.of();
      case "NOT", "IS FALSE", "IS NOT TRUE" -> left.equals(List.of("t")) ? same : List.of();
      case "=", "<>" ->
          notNull.isEmpty() ? withoutCommonValues(column.get(), found.get()) : notNull;
      default -> List.of();
    };
  }

  /** A predicate that few rows pass, and that each search for a rare value implies. */
  static List<Condition> withoutCommonValues(Column column, ColumnStatistics distribution) {
    List<String> values = commonValues(distribution);
    return values.stream().allMatch(PartialIndexRule::isPrintable)
        ? values.stream().map(value -> new Condition(column, "<>", Optional.of(value))).toList()
        : List.of();
  }

  /** None unless they and NULL leave few rows, and those have other values. */
  private static List<String> commonValues(ColumnStatistics distribution) {
    List<ColumnStatistics.Frequency> common =
        distribution.common().stream().filter(value -> value.share() >= COMMON_SHARE).toList();
    boolean fewOthers =
        distribution.nullShare()
                    + common.stream().mapToDouble(ColumnStatistics.Frequency::share).sum()
                >= 1 - FEW_ROWS
            && distribution.distinct() > common.size();
    return fewOthers ? common.stream().map(ColumnStatistics.Frequency::value).toList() : List.of();
  }

  private static boolean isPrintable(String value) {
    return value.length() <= LONGEST_VALUE && value.chars().noneMatch(Character::isISOControl);
  }
}
