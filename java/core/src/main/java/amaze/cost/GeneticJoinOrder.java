package amaze.cost;

import amaze.plan.Comparison;

/**
 * GEQO picks the order of a wide join at random. A built index gets another order than the
 * hypothetical one did, at about the same cost, so the ratio of the planner's costs counts most.
 *
 * @param threshold the server's geqo_threshold
 */
record GeneticJoinOrder(int threshold) implements TimeRule {
  private static final double COST_WEIGHT = 0.75;

  @Override
  public double ratio(double priced, Comparison plans) {
    return plans.today().query().widestJoin() < threshold
        ? priced
        : (1 - COST_WEIGHT) * priced
            + COST_WEIGHT * plans.other().cost() / Math.max(1, plans.today().cost());
  }
}
