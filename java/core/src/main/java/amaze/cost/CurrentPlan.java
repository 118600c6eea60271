package amaze.cost;

import amaze.plan.PlanEstimate;

/**
 * A statement's plan of today, with which each other plan is compared.
 *
 * @param underestimateMilliseconds what one call would add if its joins gave more rows than counted
 * @param underestimate the largest factor by which the planner expects too few rows of a join's
 *     input
 */
public record CurrentPlan(
    PlanWork work, PlanEstimate estimate, double underestimateMilliseconds, double underestimate) {
  public QueryProfile query() {
    return work.query();
  }
}
