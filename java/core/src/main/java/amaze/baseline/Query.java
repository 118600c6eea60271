package amaze.baseline;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Index;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A statement, as the heuristics see it.
 *
 * @param number its place in the workload, from 0
 * @param today the planner's cost of one call with no new index
 * @param columns the columns that it names and that may be indexed, in a fixed order
 */
public record Query(int number, long calls, double today, Map<Table, List<Column>> columns) {
  public Query withCalls(long others) {
    return new Query(number, others, today, columns);
  }

  /** One index for each of its columns. */
  public Stream<Index> singles() {
    return columns.entrySet().stream()
        .flatMap(entry -> entry.getValue().stream().map(each -> Index.on(entry.getKey(), each)));
  }

  /** The index with each further column of this statement at its end. */
  Stream<Index> extensions(Index index) {
    return columnsOf(index).stream()
        .filter(column -> !index.columns().contains(column))
        .map(column -> IndexTransformations.append(index, column));
  }

  public boolean namesAnyOf(Index index) {
    return columnsOf(index).stream().anyMatch(column -> index.columns().contains(column));
  }

  boolean namesAllOf(Index index) {
    return columnsOf(index).containsAll(index.columns());
  }

  private List<Column> columnsOf(Index index) {
    return columns.getOrDefault(index.table(), List.of());
  }
}
