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
 * @param rescanCost as {@link Plan#rescanCost}
 * @param earlyExitCost as {@link Plan#earlyExitCost}
 * @param used the hypothetical indexes in it, each with the most rows that one scan of it returns
 * @param existing the names of the real indexes in it
 */
public record Estimate(
    double cost,
    double effort,
    double rescanCost,
    double earlyExitCost,
    Map<Index, Double> used,
    List<String> existing,
    Outline outline,
    Sketch sketch) {

  public static Estimate of(
      Plan plan, double effort, Sketch sketch, Map<String, Index> hypothetical) {

    Map<Index, Double> used = new LinkedHashMap<>();
    Set<String> existing = new LinkedHashSet<>();
    for (PlanNode node : plan.nodes()) {
      node.text("Index Name")
          .ifPresent(
              name ->
                  Optional.ofNullable(hypothetical.get(name))
                      .ifPresentOrElse(
                          index -> used.merge(index, node.rows(), Math::max),
                          () -> existing.add(name)));
    }
    return new Estimate(
        plan.cost(),
        effort,
        plan.rescanCost(),
        plan.earlyExitCost(),
        used,
        List.copyOf(existing),
        Outline.of(plan, hypothetical),
        sketch);
  }

  public Estimate withEffort(double changed) {
    return new Estimate(cost, changed, rescanCost, earlyExitCost, used, existing, outline, sketch);
  }

  public boolean uses(Index index) {
    return used.containsKey(index);
  }
}
