package amaze.drift;

import amaze.perturb.Edit;
import amaze.workload.PlannedStatement;
import amaze.workload.Variant;
import java.util.List;

/** One statement after drift, and what today's advice is worth to it. */
public record Drifted(Variant variant, List<Edit> edits, Utility utility) {
  public PlannedStatement original() {
    return variant.original();
  }
}
