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

  /** Why its prediction is not to be relied on, so that only a budget or a limit justifies it. */
  Optional<KeepReason> doubt() {
    if (changes.stream().anyMatch(Step::forcesOtherJoins)) {
      return Optional.of(KeepReason.OTHER_JOINS);
    }
    return Optional.of(KeepReason.SORT).filter(any -> changes.stream().anyMatch(Step::forcesSort));
  }

  /**
   * Whether it gets other joins, which the planner has so far found dearer. A prediction errs most
   * between two such plans.
   */
  private static boolean forcesOtherJoins(ConfigurationDelta.Change change) {
    return change.after().builtCost() > EQUAL_COST * change.before().builtCost()
        && hasOtherJoins(change);
  }

  /**
   * Whether a plan that could stop at its LIMIT must now read all rows that match. That is cheap
   * only while they are few.
   */
  private static boolean forcesSort(ConfigurationDelta.Change change) {
    return count(change.before(), "Limit") > 0
        && count(change.after(), "Sort") > count(change.before(), "Sort");
  }

  private static long count(PlanEstimate plan, String type) {
    return plan.summary().lines().stream().filter(line -> line.type().equals(type)).count();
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
