package amaze.cost;

import amaze.catalog.SampledStatistics;
import amaze.catalog.Table;
import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.PlanNode;
import java.util.Optional;

/**
 * The planner takes the conditions on different columns for independent, and does not show how many
 * rows an index returns before a filter. A sample shows both. It corrects only the independence,
 * because a sample of blocks can miss all the rows of one condition.
 */
record SampledScanRows(SampledStatistics sampled, ScanConditions conditions)
    implements RowCountRule, Correction {
  /** Fewer sampled rows could be chance, and so could a smaller factor. */
  private static final double FEWEST_ROWS = 10;

  private static final double NOTABLE_FACTOR = 2;

  /** In wider joins, the correction has not lowered the measured error. */
  private static final int WIDEST_JOIN = 2;

  @Override
  public Optional<RowCounts> count(Question question) {
    PlanNode scan = question.node();
    QueryProfile query = question.joins().query();
    Table table = question.graph().table(scan.alias()).orElse(null);
    if (!scan.scansTable()
        || table == null
        || table.storage().partitioned()
        || scan.fetchedRows().isPresent()) {
      return Optional.empty();
    }
    RowCounts planned = new ScanRows().count(question).orElseThrow();
    ScanConditions.Tests selected = conditions.selected(scan, table, query);
    double output =
        planned.output() * dependence(table, selected.and(conditions.filtered(scan, table)), query);
    double input =
        Optional.of(selected.sql())
            .filter(
                sql ->
                    selected.complete()
                        && !sql.isEmpty()
                        && scan.has(Clause.FILTER)
                        && scan.is(NodeType.INDEX_SCAN, NodeType.INDEX_ONLY_SCAN)
                        && !scan.operator().parallelAware())
            .flatMap(sql -> sampled.count(table, sql))
            .filter(counts -> counts.together() >= FEWEST_ROWS)
            .map(counts -> table.storage().rows() * counts.together() / counts.rows())
            .orElseGet(() -> planned.input() * dependence(table, selected, query));
    return Optional.of(new RowCounts(output, Math.max(input, output)));
  }

  /**
   * How many times as many rows pass as independence would let. Drawn values say nothing of that.
   */
  private double dependence(Table table, ScanConditions.Tests tests, QueryProfile query) {
    if (tests.byColumns().size() < 2 || query.assumesValues() || query.widestJoin() > WIDEST_JOIN) {
      return 1;
    }
    return sampled
        .count(table, tests.sql())
        .filter(counts -> Math.max(counts.together(), counts.ifIndependent()) >= FEWEST_ROWS)
        .map(counts -> Math.max(1, counts.together()) / counts.ifIndependent())
        .filter(factor -> Math.abs(Math.log(factor)) >= Math.log(NOTABLE_FACTOR))
        .orElse(1.0);
  }
}
