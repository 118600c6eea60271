package amaze.candidate;

import amaze.index.Key;
import amaze.plan.TableAccess;
import java.util.List;
import java.util.stream.Stream;

/**
 * R2: the equalities, then the join columns.
 *
 * <pre>WHERE t.a = ? AND t.j = u.j  ->  (a, j)</pre>
 */
final class SelectionsThenJoins implements CombinationRule {
  @Override
  public Stream<List<Key>> keys(TableAccess access) {
    return KeyBuilders.joins(access)
        .map(join -> KeyBuilders.concat(KeyBuilders.equalities(access), join));
  }
}
