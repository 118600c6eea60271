package amaze.cost;

import amaze.catalog.Table;
import amaze.cost.JoinClauses.Equality;
import amaze.plan.Clause;
import amaze.plan.Comparison;
import amaze.plan.NodeType;
import amaze.plan.PlanNode;
import java.util.Optional;
import java.util.Set;

/**
 * A scan returns the rows that the planner says. EXPLAIN does not show how many it reads before its
 * filter, so that is worked out from its index conditions and its cost.
 */
record ScanRows() implements RowCountRule {
  @Override
  public Optional<RowCounts> count(Question question) {
    PlanNode node = question.node();
    if (!node.scansTable()) {
      return Optional.empty();
    }
    JoinGraph graph = question.graph();
    double read =
        node.fetchedRows()
            .orElseGet(
                () ->
                    graph
                        .table(node.alias())
                        .map(table -> read(node, table, graph, question.joins().query().costs()))
                        .orElse(node.rows()));
    return Optional.of(new RowCounts(node.rows(), read));
  }

  private static double read(PlanNode scan, Table table, JoinGraph graph, PlannerCosts costs) {
    if (scan.is(NodeType.BITMAP_HEAP_SCAN)) {
      // A BitmapAnd counts a condition twice that two of its indexes have.
      return Math.max(scan.rows(), scan.input().map(PlanNode::rows).orElse(0.0));
    }
    if (!scan.has(Clause.FILTER)) {
      return scan.rows();
    }
    double cost = scan.cost() - scan.startupCost();
    double rows = table.storage().rows();
    if (scan.is(NodeType.SEQ_SCAN)) {
      // A partition, or one worker's part, has a cost below that of the whole table.
      return rows * Math.min(1, cost / costs.seqScan(table));
    }
    rows /= Math.max(1, table.storage().partitions());
    double perEntry = costs.indexEntry() + costs.row() + costs.operator();
    if (!scan.has(Clause.INDEX_COND)) {
      // Only its cost shows that an index is partial. That holds a page of the index and of the
      // heap.
      double entries = (cost - 2 * costs.randomPage()) / perEntry;
      return Math.max(scan.rows(), Math.min(rows, entries));
    }
    JoinClauses conditions = graph.clauses(scan, Clause.INDEX_COND);
    for (Equality equality : conditions.equalities()) {
      rows /= Math.max(1, graph.distinct(equality.from(Set.of(scan.alias())).left()));
    }
    if (conditions.others()) {
      // For min() and max() the planner adds IS NOT NULL, which is no search. It only skips nulls.
      boolean searches =
          !Comparison.in(scan.condition(Clause.INDEX_COND).orElseThrow().expression()).stream()
              .allMatch(test -> test.operator().equals("IS NOT NULL"));
      rows = Math.min(rows, searches ? cost : cost / perEntry);
    }
    return Math.max(scan.rows(), rows);
  }
}
