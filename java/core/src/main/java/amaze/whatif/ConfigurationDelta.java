package amaze.whatif;

import amaze.plan.PlanEstimate;
import amaze.workload.PlannedStatement;
import java.util.List;

/**
 * What going from one set of indexes to another does to the workload. Times are in milliseconds.
 *
 * @param maintenance how much longer the writes take
 */
public record ConfigurationDelta(List<Change> changes, double maintenance) {
  /** One statement's plan under both sets. */
  public record Change(PlannedStatement statement, PlanEstimate before, PlanEstimate after) {
    public double saved() {
      return PlanTimes.PREDICTED.saved(this);
    }
  }

  /** The predicted time saved, less the cost of index maintenance. */
  public double net() {
    return PlanTimes.PREDICTED.net(this);
  }
}
