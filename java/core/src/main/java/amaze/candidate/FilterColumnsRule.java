package amaze.candidate;

import amaze.index.Key;
import amaze.plan.ColumnUse.Purpose;
import amaze.plan.TableAccess;
import java.util.List;
import java.util.stream.Stream;

/**
 * R1: the columns of the conditions. A range goes last, since nothing after it narrows the search.
 *
 * <pre>WHERE a = ? AND b = ? AND c &gt; ?  ->  (a, b), (b, a), (a, c), (b, c), (a, b, c)</pre>
 */
final class FilterColumnsRule implements CombinationRule {
  @Override
  public Stream<List<Key>> keys(TableAccess access) {
    return KeyBuilders.equalityPrefixes(access)
        .flatMap(
            prefix ->
                Stream.concat(
                        KeyBuilders.each(access, Purpose.EQUALITY),
                        KeyBuilders.each(access, Purpose.RANGE))
                    .map(last -> KeyBuilders.concat(prefix, last)));
  }
}
