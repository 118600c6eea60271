package amaze.candidate;

import amaze.index.Key;
import amaze.plan.TableAccess;
import java.util.List;
import java.util.stream.Stream;

/**
 * K1: the columns of one ORDER BY or GROUP BY in their order, alone or behind what fixes the rows.
 *
 * <pre>WHERE a = ? ORDER BY b DESC, c  ->  (b, c DESC), (a, b, c DESC)</pre>
 */
final class SortOrder implements CombinationRule {
  @Override
  public Stream<List<Key>> keys(TableAccess access) {
    return Stream.concat(access.orders().stream(), access.groupings().stream().map(KeyBuilders::of))
        .map(SortOrder::leadingAscending)
        .flatMap(
            order ->
                Stream.of(
                        Stream.of(List.<Key>of()),
                        KeyBuilders.equalityPrefixes(access),
                        KeyBuilders.fixedPrefixes(access),
                        KeyBuilders.joins(access))
                    .flatMap(prefixes -> prefixes)
                    .map(prefix -> KeyBuilders.concat(prefix, order)));
  }

  /** A backward scan serves DESC, so the key that other statements would want too comes first. */
  static List<Key> leadingAscending(List<Key> order) {
    return order.get(0).descending() ? order.stream().map(Key::reversed).toList() : order;
  }
}
