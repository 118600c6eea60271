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
 * @param effort the work that amaze expects it to be, in about the same unit
 * @param ratio the statement's predicted time under it, over that of today
 * @param sensitivity what that ratio would grow by if its joins gave more rows than estimated
 * @param rescanCost as {@link Plan#rescanCost}
 * @param earlyExitCost as {@link Plan#earlyExitCost}
 * @param used the hypothetical indexes in it, each with the most rows that one scan of it returns
 * @param existing the names of the real indexes in it
 */
public record PlanEstimate(
    double cost,
    double effort,
    double ratio,
    double sensitivity,
    double rescanCost,
    double earlyExitCost,
    Map<Index, Double> used,
    List<String> existing,
    PlanSummary outline,
    PlanFeatures features) {

  public static PlanEstimate of(
      Plan plan, double effort, PlanFeatures features, Map<String, Index> hypothetical) {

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
        effort,
        1,
        0,
        plan.rescanCost(),
        plan.earlyExitCost(),
        used,
        List.copyOf(existing),
        PlanSummary.of(plan, hypothetical),
        features);
  }

  public PlanEstimate withTimes(double itsRatio, double itsSensitivity) {
    return new PlanEstimate(
        cost,
        effort,
        itsRatio,
        itsSensitivity,
        rescanCost,
        earlyExitCost,
        used,
        existing,
        outline,
        features);
  }

  public boolean uses(Index index) {
    return used.containsKey(index);
  }
}
