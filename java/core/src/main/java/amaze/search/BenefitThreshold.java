package amaze.search;

import amaze.advisor.RegressionRisk;
import amaze.advisor.TuningProblem;
import amaze.index.Index;
import amaze.plan.PlanEstimate;
import amaze.whatif.ConfigurationDelta;
import amaze.workload.PlannedStatement;
import java.util.Optional;

/** Whether what an index saves is worth having one more index. */
public final class BenefitThreshold {
  /**
   * Of two indexes that save about the same, the one with fewer columns wins: by this share each.
   */
  public static final double PRICE_OF_A_COLUMN = 0.03;

  /** Some statement must gain this share of its time, and about this many page reads. */
  private static final double NOTABLE_SHARE = 0.05;

  private static final double NOTABLE_EFFORT = 0.075;

  /** The share for an index that is in doubt. */
  private static final double CONVINCING_SHARE = 0.25;

  /**
   * What one index must save.
   *
   * @param share of the time of some one statement
   * @param milliseconds over the whole workload, unless somebody feels the gain
   */
  public record Threshold(double share, double milliseconds) {}

  /** A statement under one plan: the time of all its calls, and the effort of one. */
  public record StatementCost(double milliseconds, double effort, long calls) {
    public static StatementCost of(PlannedStatement statement, PlanEstimate plan, RiskPolicy risk) {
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
  public static final class BenefitSum {
    private final Threshold bar;
    private double saved;
    private boolean notable;
    private boolean latencySignificant;

    public BenefitSum(Threshold bar) {
      this.bar = bar;
    }

    public void add(StatementCost before, StatementCost after) {
      double gain = before.milliseconds() - after.milliseconds();
      saved += gain;
      if (gain >= bar.share() * before.milliseconds()
          && before.effort() - after.effort() >= NOTABLE_EFFORT) {
        notable = true;
        latencySignificant |=
            gain >= PlannedStatement.LATENCY_SIGNIFICANT_MILLISECONDS * before.calls();
      }
    }

    public double saved() {
      return saved;
    }

    public boolean isEnough(double maintenance) {
      return saved > maintenance
          && notable
          && (latencySignificant || saved - maintenance >= bar.milliseconds());
    }
  }

  private BenefitThreshold() {}

  public static Threshold bar(Index index, ConfigurationDelta effect, TuningProblem problem) {
    return new Threshold(
        isDoubtful(index, effect, problem) ? CONVINCING_SHARE : NOTABLE_SHARE,
        problem.limits().minSaving() * problem.workload().milliseconds());
  }

  /** Whether experience or the regression indicator speaks against it. */
  public static boolean isDoubtful(Index index, ConfigurationDelta effect, TuningProblem problem) {
    return RevisionHeuristic.doubts(RevisionHeuristic.about(index, effect))
        || RegressionRisk.of(index, effect, problem.whatIf())
            .filter(RegressionRisk::isHigh)
            .isPresent();
  }

  /** No index is worth having that saves fewer milliseconds. */
  public static double least(TuningProblem problem) {
    return Math.min(
        PlannedStatement.LATENCY_SIGNIFICANT_MILLISECONDS,
        problem.limits().minSaving() * problem.workload().milliseconds());
  }

  /** What speaks against it, if anything. */
  public static Optional<String> objection(
      Index index, ConfigurationDelta effect, TuningProblem problem) {
    if (effect.changes().stream().noneMatch(change -> change.after().uses(index))) {
      return Optional.of("no plan uses it");
    }
    RiskPolicy risk = new RiskPolicy(problem.whatIf());
    if (risk.net(effect) <= 0 && effect.maintenance() > 0) {
      return Optional.of("it saves less than its upkeep costs the writes");
    }
    BenefitSum tally = new BenefitSum(bar(index, effect, problem));
    for (ConfigurationDelta.Change change : effect.changes()) {
      tally.add(
          StatementCost.of(change.statement(), change.before(), risk),
          StatementCost.of(change.statement(), change.after(), risk));
    }
    return tally.isEnough(effect.maintenance())
        ? Optional.empty()
        : Optional.of("it saves too little");
  }
}
