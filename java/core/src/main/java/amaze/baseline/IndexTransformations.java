package amaze.baseline;

import amaze.catalog.Column;
import amaze.index.Index;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** New indexes and sets from old ones. Every set has one order, so ties always fall alike. */
final class IndexTransformations {
  static final Comparator<Index> ORDER = Comparator.comparing(Index::definition);

  private IndexTransformations() {}

  static Set<Index> sorted(Collection<Index> indexes) {
    Set<Index> set = new TreeSet<>(ORDER);
    set.addAll(indexes);
    return set;
  }

  static Set<Index> with(Collection<Index> set, Index added) {
    return replace(set, List.of(), List.of(added));
  }

  static Set<Index> replace(
      Collection<Index> set, Collection<Index> removed, Collection<Index> added) {
    Set<Index> result = sorted(set);
    removed.forEach(result::remove);
    result.addAll(added);
    return result;
  }

  /** (a) and b give (a, b). */
  static Index append(Index index, Column column) {
    return like(index, Stream.concat(index.columns().stream(), Stream.of(column)).toList());
  }

  /** (a, b, c) gives (a) and (a, b). */
  static List<Index> prefixes(Index index) {
    return IntStream.range(1, index.columns().size())
        .mapToObj(length -> like(index, index.columns().subList(0, length)))
        .toList();
  }

  /** (a, b) starts with (a) and with itself. */
  static boolean startsWith(Index index, Index start) {
    int length = start.keys().size();
    return index.table().equals(start.table())
        && index.keys().size() >= length
        && index.keys().subList(0, length).equals(start.keys());
  }

  /** (a, b) and (c, a) give (a, b, c), or as much of it as the width allows. */
  static Index merge(Index first, Index second, int width) {
    return like(
        first,
        Stream.concat(first.columns().stream(), second.columns().stream())
            .distinct()
            .limit(width)
            .toList());
  }

  /** (a, b) and (c, a) give (a), (b) and (c). Two that share no column give themselves. */
  static List<Index> split(Index first, Index second) {
    List<Column> shared = first.columns().stream().filter(second.columns()::contains).toList();
    return Stream.of(shared, without(first, shared), without(second, shared))
        .filter(columns -> !columns.isEmpty())
        .map(columns -> like(first, columns))
        .toList();
  }

  /** The other indexes of a set that are on the same table. */
  static List<Index> siblings(Index index, Collection<Index> set) {
    return set.stream()
        .filter(other -> other.table().equals(index.table()) && !other.equals(index))
        .toList();
  }

  private static List<Column> without(Index index, List<Column> columns) {
    return index.columns().stream().filter(column -> !columns.contains(column)).toList();
  }

  private static Index like(Index index, List<Column> columns) {
    return Index.on(index.table(), columns.toArray(Column[]::new));
  }
}
