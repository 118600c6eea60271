package amaze.candidate;

import amaze.catalog.Column;
import amaze.index.Index;
import amaze.plan.ColumnUse;
import amaze.plan.TableAccess;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An index-only scan of more or wider columns than an index may have keys. Those that are only read
 * are included. With fewer, {@link IndexOnly} makes them keys, which keeps the deduplication.
 *
 * <pre>SELECT b, c, d ... WHERE a = ?  ->  (a) INCLUDE (b, c, d)</pre>
 */
final class Covering implements IndexKind {
  private static final int WIDEST_COLUMN = 40;

  @Override
  public String name() {
    return "covering";
  }

  @Override
  public Stream<Index> propose(Opening opening) {
    return opening.accesses().flatMap(access -> of(access, opening.width()).stream());
  }

  private static Optional<Index> of(TableAccess access, Width width) {
    List<Column> keys =
        Stream.concat(
                access.columns(ColumnUse.Kind.EQUALITY).stream(),
                access.columns(ColumnUse.Kind.RANGE).stream().limit(1))
            .distinct()
            .limit(width.keys())
            .toList();
    List<Column> included =
        access.read().stream().filter(column -> !keys.contains(column)).toList();
    boolean fits =
        !keys.isEmpty()
            && (access.read().size() > width.keys()
                || included.stream().anyMatch(column -> column.width() > IndexOnly.WIDEST_COLUMN))
            && access.read().size() <= width.columns()
            && access.read().size() < access.table().columns().size()
            && included.stream().allMatch(column -> column.width() <= WIDEST_COLUMN);
    return fits
        ? Optional.of(
            new Index(access.table(), Index.BTREE, Keys.of(keys), included, Optional.empty()))
        : Optional.empty();
  }
}
