package amaze.whatif;

import amaze.index.Index;
import amaze.plan.PlanEstimate;
import amaze.workload.PlannedStatement;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Asks the planner about many sets of indexes in few calls. It offers them together: the plan that
 * wins stands for every smaller set that still has the indexes which it uses.
 */
public final class BatchPlanner {
  /** A plan whose time is nearer to today's than this has found nothing worth another call. */
  private static final double USELESS_RATIO = 0.98;

  private final WhatIf whatIf;

  public BatchPlanner(WhatIf whatIf) {
    this.whatIf = whatIf;
  }

  /**
   * Learns one statement's plan under each start of a row of indexes. It offers the whole row and
   * cuts it back past the last index in use, so it takes one call for each change of plan.
   */
  public void walk(PlannedStatement statement, List<Index> row) {
    int length = row.size();
    for (PlanEstimate plan = whatIf.estimate(statement, row);
        differs(statement, plan);
        plan = whatIf.estimate(statement, row.subList(0, length))) {
      do {
        length--;
      } while (!plan.uses(row.get(length)));
    }
  }

  /** Finds the runners-up: it takes out the indexes of the best plan and asks again. */
  public void planRunnersUp(PlannedStatement statement, List<Index> indexes, int rounds) {
    Set<Index> offered = new LinkedHashSet<>(indexes);
    for (int round = 0; round < rounds; round++) {
      PlanEstimate plan = whatIf.estimate(statement, offered);
      if (!differs(statement, plan)) {
        return;
      }
      offered.removeAll(plan.used().keySet());
    }
  }

  /** Learns each statement's plan under each of these sets, which come smallest first. */
  public void settle(List<? extends Collection<Index>> sets) {

    Map<PlannedStatement, List<Index>> relevant =
        whatIf
            .seen()
            .byStatement(sets.stream().<Index>flatMap(Collection::stream).distinct().toList());
    List<Set<Index>> members = sets.stream().<Set<Index>>map(HashSet::new).toList();
    whatIf
        .sessionPool()
        .each(
            whatIf.workload().planned(),
            statement -> {
              List<Index> own = relevant.getOrDefault(statement, List.of());
              settle(
                  statement,
                  members.stream()
                      .map(set -> own.stream().filter(set::contains).toList())
                      .distinct()
                      .toList());
            });
  }

  /** The largest open set is offered along with the smaller ones' indexes. */
  private void settle(PlannedStatement statement, List<List<Index>> sets) {

    for (int last = sets.size() - 1; last >= 0; last--) {
      List<Index> set = sets.get(last);
      if (whatIf.seen().known(statement, set).isPresent()) {
        continue;
      }
      Set<Index> offered = new LinkedHashSet<>();
      sets.subList(0, last).forEach(offered::addAll);

      // An index that has won before would only win again, and waste the call.
      offered.removeAll(whatIf.seen().indexesOf(statement));
      offered.addAll(set);
      whatIf.estimate(statement, offered);
      // This takes a call only if another set's index has won.
      whatIf.estimate(statement, set);
    }
  }

  private static boolean differs(PlannedStatement statement, PlanEstimate plan) {
    double ratio = statement.milliseconds(plan) / statement.milliseconds();
    return !plan.used().isEmpty() && (ratio <= USELESS_RATIO || ratio * USELESS_RATIO >= 1);
  }
}
