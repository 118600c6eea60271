package amaze.drift;

import amaze.drift.perturb.Edit;
import amaze.workload.DriftedStatement;
import amaze.workload.PlannedStatement;
import java.util.List;

/** One statement after drift, and what today's advice is worth to it. */
public record DriftedStatementCost(DriftedStatement variant, List<Edit> edits, Utility utility) {
  public PlannedStatement original() {
    return variant.original();
  }
}
