package amaze.redesign;

import amaze.plan.PlanEstimate;
import amaze.whatif.ConfigurationDelta;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * Some indexes added to a set and some dropped from it, with the plans that this changes.
 *
 * @param writeCost the milliseconds that it adds to the workload's writes
 * @param objection why it must not be taken. Its plans may then be incomplete
 */
record Step(
    List<TableIndex> added,
    List<TableIndex> dropped,
    List<ConfigurationDelta.Change> changes,
    double writeCost,
    Optional<KeepReason> objection) {

  /** The planner takes costs within this factor for equal. */
  private static final double EQUAL_COST = 1.01;

  boolean isAllowed() {
    return objection.isEmpty();
  }

  /** The bytes that it adds. */
  long growth() {
    return bytes(added) - bytes(dropped);
  }

  /** The largest factor by which it changes a statement's time. */
  double worstRatio() {
    return changes.stream().mapToDouble(Step::ratio).max().orElse(1);
  }

  /**
   * Whether a statement gets other joins, which the planner has so far found dearer. A prediction
   * errs most between two such plans.
   */
  boolean forcesOtherJoins() {
    return changes.stream()
        .anyMatch(
            change ->
                change.after().builtCost() > EQUAL_COST * change.before().builtCost()
                    && hasOtherJoins(change));
  }

  static boolean hasOtherJoins(ConfigurationDelta.Change change) {
    return !joins(change.after()).equals(joins(change.before()));
  }

  /** The methods of its joins and its relations, in the plan's order. */
  private static List<String> joins(PlanEstimate plan) {
    return plan.summary().lines().stream()
        .map(
            line ->
                line.type().endsWith("Join") || line.type().equals("Nested Loop")
                    ? line.type()
                    : line.relation())
        .filter(part -> !part.isEmpty())
        .toList();
  }

  static double ratio(ConfigurationDelta.Change change) {
    return change.after().ratio() / Math.max(Double.MIN_NORMAL, change.before().ratio());
  }

  static long bytes(Collection<TableIndex> indexes) {
    return indexes.stream().mapToLong(index -> index.size().value()).sum();
  }
}
