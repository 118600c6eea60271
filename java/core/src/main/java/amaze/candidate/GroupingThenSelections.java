package amaze.candidate;

import amaze.index.Key;
import amaze.plan.ColumnUse.Purpose;
import amaze.plan.TableAccess;
import java.util.List;
import java.util.stream.Stream;

/**
 * R3: the grouping columns, then the conditions, then the join columns.
 *
 * <pre>WHERE t.a &gt; ? AND t.j = u.j GROUP BY t.g  ->  (g, a, j)</pre>
 */
final class GroupingThenSelections implements CombinationRule {
  @Override
  public Stream<List<Key>> keys(TableAccess access) {
    List<Key> rest =
        KeyBuilders.concat(
            KeyBuilders.of(access.columns(Purpose.EQUALITY, Purpose.RANGE)),
            KeyBuilders.of(access.columns(Purpose.JOIN)));
    return access.groupings().stream()
        .map(grouping -> KeyBuilders.concat(KeyBuilders.of(grouping), rest));
  }
}
