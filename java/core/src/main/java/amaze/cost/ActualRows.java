package amaze.cost;

import amaze.plan.PlanNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The rows that a scan or a join has returned in one plan of a statement hold for each other plan
 * that has the same relations together.
 *
 * @param otherwise the rule whose answer it corrects
 */
record ActualRows(RowCountRule otherwise) implements RowCountRule {
  /**
   * By their aliases, the rows of those scans and joins that ran once and were read to their end.
   *
   * @param expected the same plan without its actual rows
   * @param isParameterized whether it runs for a row of another node, if only for one
   */
  static Map<Set<String>, Double> of(
      PlanNode executed, NodeExecution expected, boolean isParameterized) {
    Map<Set<String>, Double> rows = new HashMap<>();
    for (NodeExecution child : expected.children()) {
      rows.putAll(
          of(
              executed.children().get(expected.node().children().indexOf(child.node())),
              child,
              isParameterized
                  || child.node().isCalled()
                  || expected.node().loopsOver(child.node())));
    }
    if ((executed.isJoin() || executed.scansTable()) && expected.share() == 1) {
      executed
          .actual()
          .filter(actual -> actual.loops() == 1 && !isParameterized)
          .ifPresent(
              actual -> rows.put(expected.estimated().aliases(), Math.max(1, actual.rows())));
    }
    return rows;
  }

  @Override
  public Optional<RowCounts> count(Question question) {
    PlanNode node = question.node();
    Map<Set<String>, Double> known = question.joins().query().observation().actualRows();
    if (known.isEmpty() || !question.outer().isEmpty() || question.processes() > 1) {
      return Optional.empty();
    }
    return Optional.ofNullable(known.get(CardinalitySource.aliases(node, question.inputs())))
        .filter(any -> node.isJoin() || question.graph().scanClauses(node).equalities().isEmpty())
        .flatMap(
            rows ->
                otherwise
                    .count(question)
                    .map(
                        counted -> {
                          double factor =
                              node.isJoin()
                                  ? rows / Math.max(Double.MIN_NORMAL, counted.output())
                                  : 1;
                          return new RowCounts(
                              rows, Math.max(rows, counted.input()), counted.matches() * factor);
                        }));
  }
}
