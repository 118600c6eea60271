package amaze.candidate;

import amaze.index.Key;
import amaze.plan.ColumnUse.Purpose;
import amaze.plan.TableAccess;
import java.util.List;
import java.util.stream.Stream;

/**
 * The inner side of a nested loop: the join columns, then one more condition.
 *
 * <pre>WHERE t.j = u.j AND t.a &gt; ?  ->  (j, a)</pre>
 */
final class JoinsThenSelections implements CombinationRule {
  @Override
  public Stream<List<Key>> keys(TableAccess access) {
    return KeyBuilders.joins(access)
        .flatMap(
            join ->
                KeyBuilders.each(access, Purpose.EQUALITY, Purpose.RANGE)
                    .map(last -> KeyBuilders.concat(join, last)));
  }
}
