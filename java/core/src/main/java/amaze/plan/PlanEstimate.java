package amaze.plan;

import amaze.index.Index;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a plan costs and uses.
 *
 * @param cost the planner's
 * @param missingCost what the planner would add to it once the indexes are built
 * @param callMilliseconds the predicted time of one call, from the plan alone
 * @param ratio the statement's predicted time under it, over that of today
 * @param sensitivity what that ratio would grow by if its joins gave more rows than estimated
 * @param used the hypothetical indexes in it, each with the most rows that one scan of it returns
 * @param existing the names of the real indexes in it
 */
public record PlanEstimate(
    double cost,
    double missingCost,
    double callMilliseconds,
    double ratio,
    double sensitivity,
    Map<Index, Double> used,
    List<String> existing,
    PlanSummary summary,
    PlanFeatures features) {

  public static PlanEstimate of(
      Plan plan,
      Map<String, Index> hypothetical,
      double callMilliseconds,
      double ratio,
      double sensitivity,
      PlanFeatures features) {
    Map<Index, Double> used = new LinkedHashMap<>();
    Set<String> existing = new LinkedHashSet<>();
    for (PlanNode node : plan.nodes()) {
      node.index()
          .ifPresent(
              name ->
                  Optional.ofNullable(hypothetical.get(name))
                      .ifPresentOrElse(
                          index -> used.merge(index, node.rows(), Math::max),
                          () -> existing.add(name)));
    }
    return new PlanEstimate(
        plan.cost(),
        0,
        callMilliseconds,
        ratio,
        sensitivity,
        used,
        List.copyOf(existing),
        PlanSummary.of(plan, hypothetical),
        features);
  }

  /** With the indexes of simulated scans too. Its cost is rounded as EXPLAIN rounds. */
  public PlanEstimate withSimulated(Map<Index, Double> allUsed, PlanSummary itsOutline) {
    return new PlanEstimate(
        Math.rint(100 * cost) / 100,
        missingCost,
        callMilliseconds,
        ratio,
        sensitivity,
        allUsed,
        existing,
        itsOutline,
        features);
  }

  /** The same plan with a time that is measured, or corrected by a measurement. */
  public PlanEstimate withRatio(double itsRatio, double itsSensitivity) {
    return new PlanEstimate(
        cost,
        missingCost,
        callMilliseconds,
        itsRatio,
        itsSensitivity,
        used,
        existing,
        summary,
        features);
  }

  public PlanEstimate withMissingCost(double missing) {
    return new PlanEstimate(
        cost, missing, callMilliseconds, ratio, sensitivity, used, existing, summary, features);
  }

  /** The planner's cost once the indexes are built. */
  public double builtCost() {
    return cost + missingCost;
  }

  public boolean uses(Index index) {
    return used.containsKey(index);
  }
}
