package amaze.candidate;

import amaze.catalog.Column;
import amaze.index.Key;
import amaze.plan.ColumnUse.Purpose;
import amaze.plan.TableAccess;
import java.util.List;
import java.util.stream.Stream;

/**
 * Two columns that join to different relations. Where those are joined first, a loop finds its rows
 * by both at once. With one alone it would fetch many and keep few.
 *
 * <pre>WHERE t.j = u.j AND t.k = v.k  ->  (j, k), (k, j)</pre>
 */
final class JoinPairs implements CombinationRule {
  private static final int MOST_COLUMNS = 3;

  /** A column that leaves fewer rows for each value needs no second one. */
  private static final int MANY_ROWS = 100;

  @Override
  public Stream<List<Key>> keys(TableAccess access) {
    double rows = access.table().storage().rows();
    List<Column> columns =
        access.columns(Purpose.JOIN).stream()
            .filter(column -> column.distinct() > 0 && rows >= MANY_ROWS * column.distinct())
            .limit(MOST_COLUMNS)
            .toList();
    return columns.stream()
        .flatMap(
            first ->
                columns.stream()
                    .filter(second -> !second.equals(first))
                    .map(second -> KeyBuilders.of(List.of(first, second))));
  }
}
