package amaze.whatif;

import amaze.db.ExecutionRole;
import amaze.index.Index;
import amaze.plan.ExplainClient;
import amaze.workload.PlannedStatement;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * A way to show the planner indexes that are not built, and to hide some that are. An index that it
 * cannot be shown may still be simulated in its plan.
 */
interface HypotheticalIndexes {
  boolean canShow(Index index, PlannedStatement statement);

  boolean isSimulated(Index index, PlannedStatement statement);

  /**
   * Whether the planner could use an index that it is shown, and that is more than a plain B-tree.
   */
  boolean mayMatch(Index index, PlannedStatement statement);

  /** The end of a sentence that says why an index is neither shown nor simulated. */
  String limit();

  /**
   * Gathers all that it needs. The planner call that it returns may run in any session.
   *
   * @param hidden the OIDs of built indexes to plan without
   */
  Function<ExplainClient, ExplainClient.HypotheticalPlan> prepare(
      ExecutionRole actor, String sql, List<Index> indexes, List<Long> hidden);

  boolean canHide();

  /** What the planner would add to a plan's cost if its hypothetical indexes were built. */
  default double missingCost(ExplainClient.HypotheticalPlan trial) {
    return 0;
  }

  /** Throws the error that a build would give for its definition. */
  void check(Index index);

  /**
   * Takes the sizes that are known by now, and gives the indexes that were shown with a far other
   * one.
   */
  Set<Index> updateSizes();
}
