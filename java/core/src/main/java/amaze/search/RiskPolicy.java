package amaze.search;

import amaze.index.Index;
import amaze.indicator.RatioDistribution;
import amaze.plan.PlanEstimate;
import amaze.whatif.PlanTimes;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import amaze.workload.ValueAssumption;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * Every preference that steers the search and is no prediction. It makes a plan count as slower
 * than predicted, never as faster. No figure that a user reads passes through it.
 */
public record RiskPolicy(WhatIf whatIf) implements PlanTimes {
  /** How much counts of the time that a plan would add if its joins were underestimated. */
  private static final double UNDERESTIMATE_WEIGHT = 0.1;

  /** The gain from a fallback index counts this much less, so an ordinary one wins if it fits. */
  private static final double FALLBACK_DISCOUNT = 0.03;

  /** The errors of a nested loop lie far to one side, so a predicted slowdown counts twice. */
  private static final double SLOWDOWN_WEIGHT = 2;

  private static final double RARE_VALUE_DISCOUNT = 0.5;

  /** Below these chances, the indicator's scores differ by noise, which a search would follow. */
  private static final double USUAL_REGRESSION_CHANCE = 0.2;

  private static final double USUAL_SHORTFALL_CHANCE = 0.4;

  @Override
  public double milliseconds(PlannedStatement statement, PlanEstimate plan) {
    if (plan.used().isEmpty()) {
      return statement.milliseconds(plan);
    }
    double ratio = plan.ratio() + UNDERESTIMATE_WEIGHT * plan.sensitivity();
    if (plan.used().keySet().stream().anyMatch(whatIf::isFallback)) {
      ratio = discounted(ratio, FALLBACK_DISCOUNT);
    }
    Optional<RatioDistribution> score = whatIf.indicatorScore(statement, plan);
    if (score.isPresent()) {
      ratio = withScore(ratio, score.get());
    }
    if (ratio > 1) {
      ratio = 1 + SLOWDOWN_WEIGHT * (ratio - 1);
    } else if (dependsOnRareValue(statement, plan)) {
      ratio = discounted(ratio, RARE_VALUE_DISCOUNT);
    }
    return statement.milliseconds() * ratio;
  }

  /** What a configuration counts as saving, less the cost of its maintenance. */
  public double saving(Collection<Index> indexes) {
    return net(whatIf.effect(List.of(), indexes));
  }

  /** A certain shortfall halves the saving, and a certain regression adds today's time. */
  public static double withScore(double ratio, RatioDistribution score) {
    double shortfall = beyond(USUAL_SHORTFALL_CHANCE, score.fallsShort(ratio));
    double regression = beyond(USUAL_REGRESSION_CHANCE, score.slower());
    return Math.max(ratio, discounted(Math.min(ratio, 1), shortfall / 2) + regression);
  }

  /** An aggregate may as well be over the common value, where the index would do nothing. */
  private static boolean dependsOnRareValue(PlannedStatement statement, PlanEstimate plan) {
    return !statement.traits().hasLimit()
        && statement.guesses().stream()
            .filter(guess -> guess.kind() == ValueAssumption.Assumed.RARE_VALUE)
            .anyMatch(
                guess ->
                    plan.used().keySet().stream()
                        .anyMatch(index -> guess.decides(index, statement.predicates())));
  }

  /** The ratio of times with this share of the saving taken back. */
  private static double discounted(double ratio, double share) {
    return ratio + share * Math.max(0, 1 - ratio);
  }

  private static double beyond(double usual, double chance) {
    return Math.max(0, chance - usual) / (1 - usual);
  }
}
