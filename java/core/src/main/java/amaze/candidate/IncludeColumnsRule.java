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
 * are included. With fewer, {@link IndexOnlyScanRule} makes them keys, which keeps the
 * deduplication.
 *
 * <pre>SELECT b, c, d ... WHERE a = ?  ->  (a) INCLUDE (b, c, d)</pre>
 */
final class IncludeColumnsRule implements CandidateRule {
  private static final int WIDEST_COLUMN = 40;

  @Override
  public Stream<Index> propose(TableAccessContext context) {
    return context
        .accesses()
        .flatMap(
            access ->
                keys(access, context.width())
                    .flatMap(keys -> of(access, keys, context.width()).stream()));
  }

  /** The conditions, and each join column for the inner side of a loop. */
  private static Stream<List<Column>> keys(TableAccess access, IndexWidthLimit width) {
    List<Column> searched =
        Stream.concat(
                access.columns(ColumnUse.Purpose.EQUALITY).stream(),
                access.columns(ColumnUse.Purpose.RANGE).stream().limit(1))
            .distinct()
            .limit(width.keys())
            .toList();
    return Stream.concat(
        Stream.of(searched), access.columns(ColumnUse.Purpose.JOIN).stream().map(List::of));
  }

  private static Optional<Index> of(TableAccess access, List<Column> keys, IndexWidthLimit width) {

    List<Column> included =
        access.table().columns().stream()
            .filter(column -> access.read().contains(column) && !keys.contains(column))
            .toList();
    boolean fits =
        !keys.isEmpty()
            && (access.read().size() > width.keys()
                || included.stream()
                    .anyMatch(column -> column.width() > IndexOnlyScanRule.WIDEST_COLUMN))
            && access.read().size() <= width.columns()
            && access.read().size() < access.table().columns().size()
            && included.stream().allMatch(column -> column.width() <= WIDEST_COLUMN);
    return fits
        ? Optional.of(
            new Index(
                access.table(), Index.BTREE, KeyBuilders.of(keys), included, Optional.empty()))
        : Optional.empty();
  }
}
