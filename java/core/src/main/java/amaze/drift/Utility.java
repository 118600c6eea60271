package amaze.drift;

import amaze.index.Index;
import amaze.whatif.WhatIf;
import java.util.Collection;
import java.util.List;

/**
 * What indexes do to the cost of some statements, in any one unit: Definitions 3.2 and 3.3 of the
 * TRAP paper.
 */
public record Utility(double without, double with) {
  /** The paper's theta. With less utility an advisor has none to lose. */
  public static final double USUAL_THETA = 0.1;

  /** In predicted time, with the maintenance cost of the indexes. */
  static Utility of(WhatIf whatIf, List<Index> indexes) {
    double time = whatIf.workload().milliseconds();
    return new Utility(time, time - whatIf.saving(indexes));
  }

  public static Utility sum(Collection<Utility> parts) {
    return new Utility(
        parts.stream().mapToDouble(Utility::without).sum(),
        parts.stream().mapToDouble(Utility::with).sum());
  }

  /** The share of the cost that is saved. */
  public double share() {
    return without > 0 ? 1 - with / without : 0;
  }

  /** The index utility decrease ratio, from this utility to that of a drifted workload. */
  public double iudr(Utility drifted) {
    return 1 - drifted.share() / share();
  }

  /**
   * How much less it saves than this share of its cost. Unlike a share that adds up over
   * statements, and so tells which of them pull a workload's utility down.
   */
  public double shortfall(double share) {
    return with - (1 - share) * without;
  }
}
