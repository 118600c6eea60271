package amaze.search;

import amaze.index.Index;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Removes from a configuration the indexes that give a statement a much slower plan. The plans seen
 * cannot tell which they are, since a wide join has many such plans. So it asks about that
 * statement alone, and also which further indexes would give it another plan.
 */
final class RegressionRepair {
  /** The share of workload time that a statement must lose. */
  private static final double LARGE_LOSS = 0.01;

  private static final int MOST_REMOVALS = 4;
  private static final int MOST_ADDITIONS = 12;

  private final WhatIf whatIf;
  private final RiskPolicy risk;

  private final CandidateProber prober;

  RegressionRepair(WhatIf whatIf, CandidateProber prober) {
    this.whatIf = whatIf;
    this.prober = prober;
    this.risk = new RiskPolicy(whatIf);
  }

  List<Index> of(List<Index> set, long bytes) {
    List<Index> best = set;
    List<Index> rest = set;
    for (int removal = 0; removal < MOST_REMOVALS; removal++) {
      List<Index> now = rest;
      Optional<PlannedStatement> regressed =
          whatIf.workload().planned().stream()
              .filter(each -> whatIf.workload().share(loss(each, now)) > LARGE_LOSS)
              .max(Comparator.comparingDouble(each -> loss(each, now)));
      if (regressed.isEmpty()) {
        break;
      }
      prober.planWithMore(regressed.get(), now, bytes, MOST_ADDITIONS);
      List<List<Index>> fewer =
          whatIf.estimate(regressed.get(), now).used().keySet().stream()
              .map(index -> now.stream().filter(other -> !other.equals(index)).toList())
              .toList();
      fewer.forEach(each -> whatIf.estimate(regressed.get(), each));
      rest = fewer.stream().max(Comparator.comparingDouble(this::saving)).orElse(now);
      best = saving(rest) > saving(best) ? rest : best;
    }
    return best;
  }

  private double saving(List<Index> set) {
    return -whatIf.workload().planned().stream().mapToDouble(each -> loss(each, set)).sum();
  }

  private double loss(PlannedStatement statement, List<Index> set) {
    return risk.milliseconds(statement, whatIf.seen().likely(statement, set))
        - statement.milliseconds();
  }
}
