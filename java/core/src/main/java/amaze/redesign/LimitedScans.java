package amaze.redesign;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.ColumnUse.Purpose;
import amaze.plan.PlanEstimate;
import amaze.plan.PlanSummary.Line;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The scans of a plan that stop at a LIMIT, as for min() and max() too. The planner takes the rows
 * that pass a filter to be spread evenly, so that such a scan ends soon. For a value whose rows are
 * rare or old, it reads on to the end.
 *
 * <pre>
 * SELECT max(sent) FROM messages WHERE room = $1
 *   (room, sent)   reads one entry for any room
 *   (sent, room)   is predicted to read a few, and reads all for a room that has gone quiet
 * </pre>
 */
final class LimitedScans {
  /** A scan that reads no more rows than these at worst does no harm. */
  private static final double FEW_ROWS = 1000;

  /** These read all of their input, whatever the LIMIT above them. */
  private static final Set<String> BLOCKING = Set.of("Sort", "Aggregate", "Hash", "SetOp");

  private final PlannedStatement statement;
  private final List<Line> lines = new ArrayList<>();

  LimitedScans(PlannedStatement statement, PlanEstimate plan) {
    this.statement = statement;
    List<Boolean> limited = new ArrayList<>(List.of(false));
    for (Line line : plan.summary().lines()) {
      limited.subList(line.depth() + 1, limited.size()).clear();
      boolean stops = limited.get(line.depth());
      if (stops) {
        lines.add(line);
      }
      limited.add(line.type().equals("Limit") || (stops && !BLOCKING.contains(line.type())));
    }
  }

  /** Whether one of them filters many rows by a column that the dropped index searches for. */
  boolean filterInPlaceOf(TableIndex dropped, List<TableIndex> used) {
    if (lines.isEmpty() || dropped.definition().isEmpty()) {
      return false;
    }
    Index old = dropped.definition().orElseThrow();
    Table table = old.table();
    Set<Column> searched = searched(old);
    if (lines.stream()
        .anyMatch(line -> line.type().equals("Seq Scan") && line.relation().equals(table.name()))) {
      return !searched.isEmpty() && table.storage().rows() > FEW_ROWS;
    }
    return used.stream()
        .filter(index -> index.rootTable() == dropped.rootTable() && isRead(index))
        .flatMap(index -> index.definition().stream())
        .anyMatch(index -> !searched(index).containsAll(searched) && mostRows(index) > FEW_ROWS);
  }

  private boolean isRead(TableIndex index) {
    return lines.stream()
        .anyMatch(
            line ->
                index.isNew()
                    ? line.indexes().contains(index.definition().orElseThrow())
                    : index.built().names().contains(line.builtIndex()));
  }

  /** The columns of its predicate, of its keys with an equality, and of a range after those. */
  private Set<Column> searched(Index index) {
    Set<Column> columns = new HashSet<>(index.predicateColumns());
    List<Key> equal = equalKeys(index);
    equal.forEach(key -> columns.addAll(key.columns(index.table())));
    index.keys().stream()
        .skip(equal.size())
        .findFirst()
        .flatMap(Key::column)
        .filter(column -> has(index.table(), column, Purpose.RANGE))
        .ifPresent(columns::add);
    return columns;
  }

  private double mostRows(Index index) {
    return equalKeys(index).stream()
        .map(Key::column)
        .flatMap(Optional::stream)
        .mapToDouble(column -> Math.max(1, column.distinct()))
        .reduce(index.table().storage().rows(), (rows, distinct) -> rows / distinct);
  }

  private List<Key> equalKeys(Index index) {
    return index.keys().stream()
        .takeWhile(
            key ->
                key.column()
                    .filter(column -> has(index.table(), column, Purpose.EQUALITY, Purpose.JOIN))
                    .isPresent())
        .toList();
  }

  private boolean has(Table table, Column column, Purpose... purposes) {
    return statement.accesses().stream()
        .anyMatch(
            access -> access.table().equals(table) && access.columns(purposes).contains(column));
  }
}
