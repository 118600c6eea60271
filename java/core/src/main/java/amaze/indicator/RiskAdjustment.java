package amaze.indicator;

import amaze.plan.PlanFeatures;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** The indicator's view of one statement's plans. Each is scored when it is first asked about. */
public final class RiskAdjustment {
  /** Below these chances, the scores of like plans differ by noise, which a search would chase. */
  private static final double USUAL_RISK = 0.2;

  private static final double USUAL_DOUBT = 0.4;

  /** What a regression is taken to add to a statement's time. */
  private static final double USUAL_LOSS = 1;

  private record Verdict(RatioDistribution odds, double ratio) {}

  private final RegressionIndicator indicator;
  private final PlanFeatures today;
  private final IdentityHashMap<PlanFeatures, Verdict> verdicts = new IdentityHashMap<>();
  private RegressionIndicator.@Nullable Scorer scorer;

  public RiskAdjustment(RegressionIndicator indicator, PlanFeatures today) {
    this.indicator = indicator;
    this.today = today;
  }

  public RatioDistribution odds(PlanFeatures plan, double promised) {
    return verdict(plan, promised).odds();
  }

  /**
   * A promised ratio of times, with the saving less its doubtful part, and a regression's price.
   */
  public double discounted(PlanFeatures plan, double promised) {
    return verdict(plan, promised).ratio();
  }

  private Verdict verdict(PlanFeatures plan, double promised) {
    Verdict known = verdicts.get(plan);
    if (known == null) {
      if (scorer == null) {
        scorer = indicator.against(today);
      }
      RatioDistribution distribution = scorer.odds(plan, promised);
      double lost =
          beyond(USUAL_DOUBT, distribution.fallsShort(promised)) * Math.max(0, 1 - promised);
      known =
          new Verdict(
              distribution,
              Math.max(
                  promised,
                  Math.min(promised, 1)
                      + lost / 2
                      + USUAL_LOSS * beyond(USUAL_RISK, distribution.slower())));
      verdicts.put(plan, known);
    }
    return known;
  }

  private static double beyond(double usual, double chance) {
    return Math.max(0, chance - usual) / (1 - usual);
  }
}
