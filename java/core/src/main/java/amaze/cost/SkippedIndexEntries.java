package amaze.cost;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.cost.JoinClauses.Equality;
import amaze.index.Index;
import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.PlanNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Only the conditions on a B-tree's leading keys bound its scan: the equalities, and a range on the
 * key after them. The scan reads every entry within those bounds, and tests the other conditions on
 * each. EXPLAIN does not show that, and the planner's cost assumes keys that are equally common.
 *
 * <pre>
 * (author, created, topic) with author = q.author AND topic = q.topic  ->  all entries of that author
 * </pre>
 */
record SkippedIndexEntries(ScanConditions conditions) implements WorkRule, Correction {
  /** What an entry that fails its test costs, in entries that are returned. */
  private static final double SKIPPED_ENTRY = 0.25;

  /** The same for a further descent of a skip scan. */
  private static final double DESCENT = 10;

  @Override
  public void count(NodeExecution execution, QueryProfile query, Work work) {
    PlanNode scan = execution.node();
    Clause clause = scan.is(NodeType.BITMAP_HEAP_SCAN) ? Clause.RECHECK_COND : Clause.INDEX_COND;
    Table table = query.graph().table(scan.alias()).orElse(null);
    if (!scan.has(clause) || table == null || table.storage().partitioned()) {
      return;
    }
    Index index = conditions.index(scan.input().orElse(scan), table, query).orElse(null);
    if (index == null || index.keys().size() < 2 || !index.isBtree() || !index.isPlain()) {
      return;
    }
    Map<String, Boolean> searched = conditions.searched(scan, clause);
    List<Column> keys = index.columns().subList(0, index.keys().size());
    int bounding = 0;
    for (boolean goesOn = true; goesOn && bounding < keys.size(); ) {
      Boolean isEquality = searched.get(keys.get(bounding).name());
      bounding += isEquality == null ? 0 : 1;
      goesOn = Boolean.TRUE.equals(isEquality);
    }
    List<Column> rest = keys.subList(bounding, keys.size());
    if (rest.stream().noneMatch(key -> searched.containsKey(key.name()))) {
      return;
    }
    double skipped =
        withinBounds(execution, clause, keys.subList(0, bounding), table, query)
            .map(entries -> Math.max(0, entries - execution.rows().input()))
            .orElse(0.0);
    double cost = SKIPPED_ENTRY * skipped * entriesPerRow(index);
    if (query.costs().skipScans() && !searched.containsKey(rest.get(0).name())) {
      cost = Math.min(cost, DESCENT * distinct(rest.get(0)));
    }
    work.add(Operation.INDEX_ENTRY, execution.loops() * execution.share() * cost);
  }

  /** The rows that pass the conditions on these keys, in one loop. */
  private Optional<Double> withinBounds(
      NodeExecution execution, Clause clause, List<Column> keys, Table table, QueryProfile query) {
    PlanNode scan = execution.node();
    Set<String> names = keys.stream().map(Column::name).collect(Collectors.toSet());
    List<Equality> parameters =
        query.graph().clauses(scan, clause).from(Set.of(scan.alias())).stream()
            .filter(equality -> names.contains(equality.left().column()))
            .toList();
    Set<Set<String>> constants =
        conditions.selected(scan, table, query).byColumns().keySet().stream()
            .filter(names::containsAll)
            .collect(Collectors.toSet());
    if (constants.size() + parameters.size() < keys.size()) {
      return Optional.empty();
    }
    double planned =
        keys.stream()
            .mapToDouble(SkippedIndexEntries::distinct)
            .reduce(table.storage().rows(), (rows, values) -> rows / values);
    JoinSample sample = query.sample();
    return (parameters.isEmpty()
            ? sample.selectedRows(scan.alias(), constants, planned)
            : sample.matches(execution.estimated().outer(), constants, parameters))
        .or(() -> Optional.of(planned));
  }

  /** Deduplication merges the entries of equal keys, which are then tested once. */
  private static double entriesPerRow(Index index) {
    double combinations =
        index.columns().stream()
            .mapToDouble(SkippedIndexEntries::distinct)
            .reduce(1, (product, values) -> product * values);
    return index.deduplicates()
        ? Math.min(1, combinations / Math.max(1, index.table().storage().rows()))
        : 1;
  }

  private static double distinct(Column column) {
    return Math.max(1, column.distinct());
  }
}
