package amaze.workload;

import amaze.plan.Plan;
import amaze.plan.PlanNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The plans with joins that trials have executed, with their actual rows. Those hold for one call's
 * values alone, and the plans quote these values, so nothing of this is stored.
 */
public final class ExecutedPlans {
  /** Bounds the memory that they take. */
  private static final int MOST_NODES = 20_000;

  private final Map<List<String>, List<Plan>> plans = new HashMap<>();
  private int nodes;

  public synchronized void add(ReplayedCall call, Plan executed) {
    if (nodes < MOST_NODES && executed.nodes().stream().anyMatch(PlanNode::isJoin)) {
      nodes += executed.nodes().size();
      List<String> key = List.of(call.actor().role(), call.actor().searchPath(), call.sql());
      plans.computeIfAbsent(key, any -> new ArrayList<>()).add(executed);
    }
  }

  /** Those of the very call that was planned for a class. */
  synchronized List<Plan> of(PlannedStatement planned) {
    return plans.getOrDefault(
        List.of(planned.actor().role(), planned.actor().searchPath(), planned.sql()), List.of());
  }
}
