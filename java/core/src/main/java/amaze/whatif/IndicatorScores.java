package amaze.whatif;

import amaze.indicator.RatioDistribution;
import amaze.indicator.RegressionIndicator;
import amaze.plan.PlanEstimate;
import amaze.workload.PlannedStatement;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/** The regression indicator's scores. A plan is scored when it is first asked about. */
final class IndicatorScores {
  private final RegressionIndicator indicator;
  private final Map<PlannedStatement, RegressionIndicator.Scorer> scorers = new HashMap<>();
  private final IdentityHashMap<PlanEstimate, RatioDistribution> scores = new IdentityHashMap<>();

  IndicatorScores(RegressionIndicator indicator) {
    this.indicator = indicator;
  }

  RatioDistribution of(PlannedStatement statement, PlanEstimate plan) {
    return scores.computeIfAbsent(
        plan,
        any ->
            scorers
                .computeIfAbsent(statement, each -> indicator.against(each.today().features()))
                .odds(plan.features(), plan.ratio()));
  }
}
