package amaze.cost;

import amaze.plan.Clause;
import amaze.plan.PlanNode;
import java.util.Optional;

/**
 * Where the calls on one table find far more rows than the planner expects, its scan has those. Far
 * fewer rows tell nothing of what is read before a filter or a join, so they count only for an
 * index scan without a filter.
 */
record RecordedRows() implements RowCountRule, Correction {
  private static final double FAR = 3;

  @Override
  public Optional<RowCounts> count(Question question) {
    QueryProfile query = question.joins().query();
    PlanNode node = question.node();
    boolean exact =
        node.has(Clause.INDEX_COND) && !node.has(Clause.FILTER) && node.fetchedRows().isEmpty();

    return query
        .observation()
        .rowsFound()
        .map(found -> Math.max(1, found))
        .filter(found -> found > FAR * node.rows() || (exact && FAR * found < node.rows()))
        .filter(any -> query.tables().size() == 1 && !query.tables().get(0).storage().partitioned())
        .flatMap(
            found ->
                new ScanRows()
                    .count(question)
                    .map(
                        planned ->
                            new RowCounts(
                                found, exact ? found : Math.max(found, planned.input()))));
  }
}
