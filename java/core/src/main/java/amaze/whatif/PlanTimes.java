package amaze.whatif;

import amaze.plan.PlanEstimate;
import amaze.workload.PlannedStatement;

/** What a plan counts as: its predicted time, or that time as a search adjusts it for risk. */
@FunctionalInterface
public interface PlanTimes {
  PlanTimes PREDICTED = PlannedStatement::milliseconds;

  /** Of all calls of the statement. */
  double milliseconds(PlannedStatement statement, PlanEstimate plan);

  default double saved(ConfigurationDelta.Change change) {
    return milliseconds(change.statement(), change.before())
        - milliseconds(change.statement(), change.after());
  }

  /** The time saved, less the cost of index maintenance. */
  default double net(ConfigurationDelta delta) {
    return delta.changes().stream().mapToDouble(this::saved).sum() - delta.maintenance();
  }
}
