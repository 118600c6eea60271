package amaze.plan;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Key;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * One appearance of a table in a statement.
 *
 * @param orders the sort orders that rows of this table could arrive in
 * @param read every column that the statement needs from it
 */
public record TableAccess(
    Table table,
    List<ColumnUse> uses,
    List<List<Key>> orders,
    List<List<Column>> groupings,
    Set<Column> read) {

  /** The columns with such a use that a B-tree can hold, those with most distinct values first. */
  public List<Column> columns(ColumnUse.Purpose... kinds) {
    return uses.stream()
        .filter(use -> Arrays.asList(kinds).contains(use.kind()))
        .map(ColumnUse::column)
        .filter(Column::sortable)
        .distinct()
        .sorted(Comparator.comparingDouble(Column::distinct).reversed())
        .toList();
  }

  /** Whether it compares a column with a value. */
  public boolean filters(Column column) {
    return columns(ColumnUse.Purpose.EQUALITY, ColumnUse.Purpose.RANGE).contains(column);
  }

  public boolean uses(Column column) {
    return uses.stream().anyMatch(use -> use.column().equals(column));
  }
}
