package amaze.search;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.whatif.ConfigurationDelta;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The expert rules of Figure 3(d) of the paper, as facts about an index that plans use. */
public enum RevisionHeuristic {
  /** Every scan of it returns much of the table. */
  E1("many rows selected"),
  /** Its keys have few distinct values. */
  E2("few distinct values"),
  /** It saves a sort, which speaks for it. */
  E3("serves a sort");

  private static final double MANY_ROWS = 0.2;
  private static final double FEW_VALUES = 10;

  private final String description;

  RevisionHeuristic(String description) {
    this.description = description;
  }

  public static Set<RevisionHeuristic> about(Index index, ConfigurationDelta effect) {
    List<ConfigurationDelta.Change> uses =
        effect.changes().stream().filter(change -> change.after().uses(index)).toList();
    Table.Storage storage = index.table().storage();
    double manyRows = MANY_ROWS * storage.rows() / Math.max(1, storage.partitions());
    double values =
        index.columns().stream().mapToDouble(Column::distinct).reduce(1, (a, b) -> a * b);
    Set<RevisionHeuristic> found = EnumSet.noneOf(RevisionHeuristic.class);
    if (uses.stream().allMatch(use -> use.after().used().getOrDefault(index, 0.0) > manyRows)) {
      found.add(E1);
    }
    if (index.isPlain() && !index.isInverted() && values > 0 && values < FEW_VALUES) {
      found.add(E2);
    }
    if (uses.stream()
        .flatMap(use -> use.statement().accesses().stream())
        .filter(access -> access.table().equals(index.table()))
        .flatMap(access -> access.orders().stream())
        .anyMatch(order -> index.covers(Index.btree(index.table(), order)))) {
      found.add(E3);
    }
    return found;
  }

  /** Whether it is the kind of index whose gain the planner tends to overstate. */
  public static boolean doubts(Set<RevisionHeuristic> found) {
    return !found.isEmpty() && !found.contains(E3);
  }

  public String describe() {
    return name() + " " + description;
  }
}
