package amaze.candidate;

import amaze.index.Key;
import amaze.plan.ColumnUse.Purpose;
import amaze.plan.TableAccess;
import java.util.List;
import java.util.stream.Stream;

/**
 * Every column that the statement needs, if they are few and narrow, so that the table is not read.
 *
 * <pre>SELECT sum(b) ... WHERE a = ?  ->  (a, b)</pre>
 */
final class IndexOnlyScanRule implements CombinationRule {
  private static final int MOST_COLUMNS = 4;
  static final int WIDEST_COLUMN = 16;

  @Override
  public Stream<List<Key>> keys(TableAccess access) {
    if (access.read().size() > MOST_COLUMNS) {
      return Stream.of();
    }
    List<Key> searched =
        KeyBuilders.concat(
            KeyBuilders.equalities(access), KeyBuilders.of(access.columns(Purpose.RANGE)));
    List<Key> read = KeyBuilders.of(List.copyOf(access.read()));
    boolean narrow =
        access.read().stream()
            .allMatch(column -> access.uses(column) || column.width() <= WIDEST_COLUMN);
    return Stream.concat(Stream.of(searched), KeyBuilders.each(access, Purpose.JOIN, Purpose.GROUP))
        .filter(start -> narrow && !start.isEmpty())
        .map(start -> KeyBuilders.concat(KeyBuilders.concat(start, searched), read));
  }
}
