package amaze.candidate;

import amaze.index.Key;
import amaze.plan.ColumnUse.Purpose;
import amaze.plan.TableAccess;
import java.util.List;
import java.util.stream.Stream;

/**
 * Each column that the statement filters, joins, groups or sorts by.
 *
 * <pre>WHERE a = ? ORDER BY b  ->  (a), (b)</pre>
 */
final class SingleColumnRule implements CombinationRule {
  @Override
  public Stream<List<Key>> keys(TableAccess access) {
    return access.columns(Purpose.values()).stream().map(column -> List.of(Key.of(column)));
  }
}
