package amaze.cost;

/**
 * All that the {@link TimeModel} reads of one plan.
 *
 * @param cost the planner's
 * @param rescanCost as {@link Plan#rescanCost}
 */
public record PlanWork(QueryProfile query, Work work, double cost, double rescanCost) {}
