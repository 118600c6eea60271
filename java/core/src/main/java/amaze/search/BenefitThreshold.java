package amaze.search;

import amaze.advisor.TuningProblem;
import amaze.index.Index;
import amaze.plan.PlanEstimate;
import amaze.whatif.ConfigurationDelta;
import amaze.workload.PlannedStatement;
import java.util.Optional;

/**
 * What one index must save to be worth having, as {@link RiskPolicy} sets it.
 *
 * @param share of the time of some one statement
 * @param milliseconds over the whole workload, unless the gain is latency-significant
 */
public record BenefitThreshold(double share, double milliseconds) {
  /** A statement under one plan: the time of all its calls, and the estimated cost of one. */
  record StatementCost(double milliseconds, double callMilliseconds, long calls) {
    StatementCost plus(double more) {
      return new StatementCost(
          milliseconds + more,
          callMilliseconds * (1 + more / Math.max(Double.MIN_NORMAL, milliseconds)),
          calls);
    }

    static StatementCost of(PlannedStatement statement, PlanEstimate plan, RiskPolicy risk) {
      double time = risk.milliseconds(statement, plan);
      return new StatementCost(
          time,
          statement.milliseconds() > 0
              ? statement.today().callMilliseconds() * time / statement.milliseconds()
              : 0,
          statement.statement().calls());
    }
  }

  /** Adds up what an index does to the statements. */
  final class BenefitSum {
    private double saved;
    private boolean notable;
    private boolean latencySignificant;

    void add(StatementCost before, StatementCost after) {
      double gain = before.milliseconds() - after.milliseconds();
      saved += gain;
      if (gain >= share * before.milliseconds()
          && before.callMilliseconds() - after.callMilliseconds()
              >= RiskPolicy.NOTABLE_MILLISECONDS) {
        notable = true;
        latencySignificant |=
            gain >= PlannedStatement.LATENCY_SIGNIFICANT_MILLISECONDS * before.calls();
      }
    }

    double saved() {
      return saved;
    }

    boolean isEnough(double maintenance) {
      return saved > maintenance
          && notable
          && (latencySignificant || saved - maintenance >= milliseconds);
    }
  }

  /** Whether it is worth an index to save each call of a statement this much. */
  public static boolean isNotable(double milliseconds) {
    return milliseconds >= RiskPolicy.NOTABLE_MILLISECONDS;
  }

  BenefitSum sum() {
    return new BenefitSum();
  }

  /** What speaks against an index, if anything. */
  public static Optional<String> objection(
      Index index, ConfigurationDelta effect, TuningProblem problem) {
    if (effect.changes().stream().noneMatch(change -> change.after().uses(index))) {
      return Optional.of("no plan uses it");
    }
    RiskPolicy risk = new RiskPolicy(problem.whatIf());
    if (risk.net(effect) <= 0 && effect.maintenance() > 0) {
      return Optional.of("it saves less than its upkeep costs the writes");
    }
    BenefitSum sum = risk.threshold(index, effect, problem.limits()).sum();
    for (ConfigurationDelta.Change change : effect.changes()) {
      sum.add(
          StatementCost.of(change.statement(), change.before(), risk),
          StatementCost.of(change.statement(), change.after(), risk));
    }
    return sum.isEnough(effect.maintenance())
        ? Optional.empty()
        : Optional.of("it saves too little");
  }
}
