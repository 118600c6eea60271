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
 * @param rescanCost as {@link Plan#rescanCost}
 * @param earlyExitCost as {@link Plan#earlyExitCost}
 * @param used the hypothetical indexes in it, each with the most rows that one scan of it returns
 * @param existing the names of the real indexes in it
 */
public record Estimate(
    double cost,
    double rescanCost,
    double earlyExitCost,
    Map<Index, Double> used,
    List<String> existing) {

  public static Estimate of(Plan plan, Map<String, Index> hypothetical) {
    return of(plan, plan.nodes(), hypothetical);
  }

  /** With only the indexes that these of its nodes use. */
  public static Estimate of(Plan plan, List<PlanNode> nodes, Map<String, Index> hypothetical) {
    Map<Index, Double> used = new LinkedHashMap<>();
    Set<String> existing = new LinkedHashSet<>();
    for (PlanNode node : nodes) {
      node.text("Index Name")
          .ifPresent(
              name ->
                  Optional.ofNullable(hypothetical.get(name))
                      .ifPresentOrElse(
                          index -> used.merge(index, node.rows(), Math::max),
                          () -> existing.add(name)));
    }
    return new Estimate(
        plan.cost(), plan.rescanCost(), plan.earlyExitCost(), used, List.copyOf(existing));
  }

  public boolean uses(Index index) {
    return used.containsKey(index);
  }
}
