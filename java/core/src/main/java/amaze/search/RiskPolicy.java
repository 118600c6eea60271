package amaze.search;

import amaze.advisor.Limits;
import amaze.advisor.RegressionRisk;
import amaze.catalog.Bytes;
import amaze.catalog.Column;
import amaze.index.Index;
import amaze.indicator.RatioDistribution;
import amaze.plan.PlanEstimate;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.PlanTimes;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import amaze.workload.ValueAssumption;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * Every preference that steers the search and is no prediction. It makes a plan count as slower
 * than predicted, never as faster, and sets what an index must save to be worth having. No figure
 * that a user reads passes through it.
 */
public record RiskPolicy(WhatIf whatIf) implements PlanTimes {
  /** How much counts of the time that a plan would add if its joins were underestimated. */
  private static final double UNDERESTIMATE_WEIGHT = 0.1;

  /** The gain from a fallback index counts this much less, so an ordinary one wins if it fits. */
  private static final double FALLBACK_DISCOUNT = 0.05;

  /** The errors of a nested loop lie far to one side, so a predicted slowdown counts twice. */
  private static final double SLOWDOWN_WEIGHT = 2;

  /**
   * A simulation keeps the order of the joins. Where the planner expects this many times too few
   * rows, it is likely to change that order and loop over the built index, so such a plan counts as
   * a slowdown.
   */
  private static final double GROSS_UNDERESTIMATE = 30;

  private static final double UNSEEN_PLAN_RATIO = 1.25;

  private static final double RARE_VALUE_DISCOUNT = 0.5;

  /** Of two indexes that save about the same, the narrower wins: by this share for each column. */
  private static final double COLUMN_PENALTY = 0.03;

  /** So does the smaller: by this share for each doubling of a small index. */
  private static final double SIZE_PENALTY = 0.002;

  private static final double SMALL_BYTES = 64 << 10;

  /** In columns. Of two key orders, the one that starts with more values serves more predicates. */
  private static final double KEY_ORDER_PENALTY = 0.2;

  /**
   * An index must save this share of some statement's time, or the larger one if it is in doubt.
   */
  private static final double NOTABLE_SHARE = 0.05;

  private static final double CONVINCING_SHARE = 0.25;

  /** It must also save each call this many milliseconds, or about 30 page reads. */
  static final double NOTABLE_MILLISECONDS = 0.1;

  /** One that saves less than the usual share of workload time must save its own cost twice. */
  private static final double GAIN_FOR_COST = 2;

  /** The chance that a rival of equal cost wins. It falls by a factor of e with each 6% more. */
  private static final double TIE_CHANCE = 0.5;

  private static final double TIE_WIDTH = 0.06;
  private static final double WIDEST_TIE = 1.5;

  /** A smaller penalty, as a share of the plan's time, is left out. */
  private static final double LEAST_TIE_PENALTY = 0.05;

  /**
   * In shares of workload time, and in multiples of what a step gains: see {@link #isWorthTheRisk}.
   */
  private static final double TOLERATED_RISK = 0.01;

  private static final double RISK_FOR_GAIN = 2;

  @Override
  public double milliseconds(PlannedStatement statement, PlanEstimate plan) {
    if (plan.used().isEmpty()) {
      return statement.milliseconds(plan);
    }
    if (whatIf.seen().isRejected(statement, plan)) {
      return statement.milliseconds(plan) + whatIf.workload().milliseconds();
    }
    double ratio = plan.ratio() + UNDERESTIMATE_WEIGHT * plan.sensitivity();
    if (plan.used().keySet().stream().anyMatch(whatIf::isFallback)) {
      ratio = discounted(ratio, FALLBACK_DISCOUNT);
    }

    if (statement.currentPlan().underestimate() >= GROSS_UNDERESTIMATE
        && plan.used().keySet().stream().anyMatch(index -> whatIf.isSimulated(index, statement))) {
      ratio = Math.max(ratio, UNSEEN_PLAN_RATIO);
    }
    ratio += whatIf.indicatorScore(statement, plan).map(RiskPolicy::penalty).orElse(0.0);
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

  /** What a change that adds one index counts as saving, less the penalty for its columns. */
  public double net(ConfigurationDelta delta, Index added) {
    return net(delta) * (1 - COLUMN_PENALTY * extraColumns(added));
  }

  /**
   * The milliseconds that a configuration pays for having an index.
   *
   * @param best from today's plans to the fastest that use it
   */
  double penalty(Index index, Bytes size, ConfigurationDelta best, Limits limits) {
    double gain = best.changes().stream().mapToDouble(this::penalisedGain).sum();
    double doublings = Math.log1p((double) size.value() / SMALL_BYTES) / Math.log(2);
    return Math.min(
            PlannedStatement.LATENCY_SIGNIFICANT_MILLISECONDS, leastSaving(index, best, limits))
        + (COLUMN_PENALTY * extraColumns(index) + SIZE_PENALTY * doublings) * gain;
  }

  /**
   * A column that halves the time that is left is worth having, however small a share of the gain
   * that is. So no column costs more than that time, and a notable time for each call.
   */
  private double penalisedGain(ConfigurationDelta.Change change) {
    PlannedStatement statement = change.statement();
    double left =
        milliseconds(statement, change.after())
            + NOTABLE_MILLISECONDS * statement.statement().calls();
    return Math.min(Math.max(0, saved(change)), left / COLUMN_PENALTY)
        / change.after().used().size();
  }

  BenefitThreshold threshold(Index index, ConfigurationDelta effect, Limits limits) {
    return new BenefitThreshold(
        isDoubtful(index, effect) ? CONVINCING_SHARE : NOTABLE_SHARE,
        leastSaving(index, effect, limits));
  }

  /** Whether a revision heuristic or the regression indicator speaks against an index. */
  private boolean isDoubtful(Index index, ConfigurationDelta effect) {
    return RevisionHeuristic.doubts(RevisionHeuristic.about(index, effect))
        || RegressionRisk.of(index, effect, whatIf).filter(RegressionRisk::isHigh).isPresent();
  }

  /**
   * The planner can take a rival plan of about the same cost after the next ANALYZE, for other
   * values, or just because the built index differs a little. Where it misjudges the rows, that
   * rival can be far slower. This is the expected loss, beyond what the costs explain.
   */
  static double nearTiePenalty(
      double cost, double milliseconds, double rivalCost, double rivalMilliseconds) {
    double margin = Math.max(1, rivalCost / Math.max(0.01, cost));
    double loss = rivalMilliseconds - margin * milliseconds;
    double penalty = loss <= 0 ? 0 : TIE_CHANCE * Math.pow(margin, -1 / TIE_WIDTH) * loss;
    return penalty > LEAST_TIE_PENALTY * milliseconds && margin < WIDEST_TIE ? penalty : 0;
  }

  /** The largest of those penalties for each changed plan, among the rivals that a set allows. */
  double nearTiePenalties(ConfigurationDelta delta, Set<Index> set) {
    double sum = 0;
    for (ConfigurationDelta.Change change : delta.changes()) {
      PlannedStatement statement = change.statement();
      PlanEstimate plan = change.after();
      double time = milliseconds(statement, plan);
      sum +=
          whatIf.seen().of(statement).stream()
              .filter(rival -> !plan.used().isEmpty() && set.containsAll(rival.used().keySet()))
              .mapToDouble(
                  rival ->
                      nearTiePenalty(
                          plan.builtCost(),
                          time,
                          rival.builtCost(),
                          milliseconds(statement, rival)))
              .max()
              .orElse(0);
    }
    return sum;
  }

  /** In milliseconds. A small workload has few configurations, and is refused none of them. */
  double toleratedRisk() {
    return whatIf.workload().isSmall()
        ? Double.POSITIVE_INFINITY
        : TOLERATED_RISK * whatIf.workload().milliseconds();
  }

  /**
   * Whether one answer may follow another. An answer whose added prediction is mostly risk would
   * hold every larger budget to that prediction, and so shut out safer configurations.
   *
   * @param gain in the objective
   * @param risk how much more the prediction rises than that
   */
  static boolean isWorthTheRisk(double gain, double risk, double tolerated) {
    return risk <= Math.max(tolerated, RISK_FOR_GAIN * gain);
  }

  /**
   * In shares of today's time: none up to the score that gets a warning, and all of it for a
   * certain regression. It comes on top of a predicted slowdown, which tends to be predicted too
   * small.
   */
  public static double penalty(RatioDistribution score) {
    return Math.max(0, score.slower() - RegressionRisk.WARNED) / (1 - RegressionRisk.WARNED);
  }

  /** Beyond its maintenance, which the saving allows for once already. */
  private double leastSaving(Index index, ConfigurationDelta effect, Limits limits) {
    double usual = limits.minSaving() * whatIf.workload().milliseconds();
    if (!limits.countsSmallGains() || !whatIf.ownCost().smallGainsAddUp()) {
      return usual;
    }
    double maintenance = Math.max(0, effect.maintenance());
    return Math.min(usual, GAIN_FOR_COST * whatIf.ownCost().of(index, maintenance) - maintenance);
  }

  /** A fallback index pays for its predicate as for the key that the ordinary index has instead. */
  private double extraColumns(Index index) {
    List<Column> columns = index.columns();
    boolean startsCoarse =
        columns.size() > 1 && columns.get(0).distinct() < columns.get(1).distinct();
    int width =
        index.predicate().isPresent() && whatIf.isFallback(index)
            ? index.keys().size() + 1
            : index.keys().size();
    return width - 1 + (startsCoarse ? KEY_ORDER_PENALTY : 0);
  }

  /**
   * With one set of values, an aggregate may as well be over the common one, where the index does
   * nothing.
   */
  private static boolean dependsOnRareValue(PlannedStatement statement, PlanEstimate plan) {
    return !statement.traits().hasLimit()
        && statement.evidence().calls() == 1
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
}
