package amaze.advisor;

import amaze.index.Index;
import java.util.List;
import java.util.Set;

/** Anything that advises: a workload and limits in, indexes out. */
public interface Advisor {
  /**
   * The indexes, in no order, and how they were found.
   *
   * @param cutShort whether the advisor stopped early to keep the time limit
   * @param curve the best sets for other budgets, if the advisor has looked at any
   */
  record Advice(
      List<Index> indexes, List<Step> steps, boolean cutShort, List<FrontierPoint> curve) {
    public Advice(List<Index> indexes, List<Step> steps) {
      this(indexes, steps, false, List.of());
    }

    /** Whether only a trial may keep these indexes, whatever is predicted. */
    public boolean isLeftToTrial() {
      return steps.stream().anyMatch(step -> step.agent().equals(Step.TRIAL));
    }

    /** Whether the search has judged exactly these indexes together, and its curve shows them. */
    public boolean isOnCurve(List<Index> others) {
      Set<Index> wanted = Set.copyOf(others);
      return curve.stream()
          .anyMatch(point -> point.checked() && Set.copyOf(point.indexes()).equals(wanted));
    }
  }

  Advice advise(TuningProblem problem);
}
