package amaze.diagnose;

import static java.util.stream.Collectors.joining;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.cost.BuiltInConditions;
import amaze.index.Key;
import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.PlanNode;
import amaze.sql.Expression;
import amaze.sql.Expression.Syntax;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One scan of a table or partition in today's plan.
 *
 * @param table for a partition, the partitioned table
 * @param loops how often the planner expects it to run
 * @param weight its share of the planner's cost of all scans
 */
record TableScan(PlanNode node, Table table, Heap heap, double loops, double weight) {

  /**
   * The comparisons of one bare column with constants, which the planner estimates from that
   * column's statistics alone.
   *
   * @param indexed whether the scan's index answers one of them
   */
  record ColumnTest(Column column, String sql, boolean equality, boolean indexed) {
    static String together(List<ColumnTest> tests) {
      return tests.stream().map(ColumnTest::sql).collect(joining(" AND "));
    }

    ColumnTest with(String otherSql) {
      return new ColumnTest(column, otherSql, equality, indexed);
    }
  }

  boolean isSequential() {
    return node.is(NodeType.SEQ_SCAN);
  }

  boolean hasIndexCondition() {
    return node.has(Clause.INDEX_COND) || node.has(Clause.RECHECK_COND);
  }

  /** For a bitmap scan, only if it has a single one. */
  Optional<String> index() {
    return node.index().or(() -> node.input().flatMap(PlanNode::index));
  }

  /** The share of the table's rows that the planner expects of one loop. */
  double plannedShare() {
    double rows =
        table.storage().rows() * heap.pages() / Math.max(1, (double) table.storage().pages());
    return Math.min(1, node.rows() / Math.max(1, rows));
  }

  /** All its conditions as SQL on the table alone, if they are safe to run on a sample. */
  Optional<String> condition() {
    List<Optional<String>> terms =
        node.conditions().stream()
            .flatMap(condition -> condition.expression().conjuncts().stream())
            .map(term -> BuiltInConditions.sql(term, node.alias(), table))
            .toList();
    return terms.isEmpty() || terms.contains(Optional.empty())
        ? Optional.empty()
        : Optional.of(terms.stream().flatMap(Optional::stream).collect(joining(" AND ")));
  }

  List<ColumnTest> tests() {
    Map<Column, ColumnTest> tests = new LinkedHashMap<>();
    for (Clause clause : List.of(Clause.INDEX_COND, Clause.RECHECK_COND, Clause.FILTER)) {
      node.expressions(clause).stream()
          .flatMap(condition -> condition.expression().conjuncts().stream())
          .flatMap(term -> test(term, clause != Clause.FILTER).stream())
          .forEach(
              test ->
                  tests.merge(
                      test.column(),
                      test,
                      (first, second) -> first.with(first.sql() + " AND " + second.sql())));
    }
    return List.copyOf(tests.values());
  }

  private Optional<ColumnTest> test(Expression term, boolean indexed) {
    boolean isList = term.isNamed(Syntax.QUANTIFIED, "=");
    boolean isSimple =
        term.isComparison() || isList || term.is(Syntax.IS, Syntax.NOT, Syntax.COLUMN);
    if (!isSimple || term.nodes().stream().filter(each -> each.is(Syntax.COLUMN)).count() != 1) {
      return Optional.empty();
    }
    boolean equality = isList || term.isNamed(Syntax.OPERATOR, "=");
    return Stream.of(term, term.left(), term.right())
        .flatMap(side -> Key.plainColumn(side, table).stream())
        .findFirst()
        .flatMap(
            column ->
                BuiltInConditions.sql(term, node.alias(), table)
                    .map(sql -> new ColumnTest(column, sql, equality, indexed)));
  }
}
