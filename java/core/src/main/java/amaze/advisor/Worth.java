package amaze.advisor;

import amaze.index.Index;
import amaze.plan.Estimate;
import amaze.whatif.Effect;
import amaze.workload.PlannedStatement;
import java.util.Optional;

/** Whether what an index saves is worth having one more index. */
public final class Worth {
  /**
   * Of two indexes that save about the same, the one with fewer columns wins: by this share each.
   */
  public static final double PRICE_OF_A_COLUMN = 0.03;

  /** Some statement must gain this share of its time, and about this many page reads. */
  private static final double NOTABLE_SHARE = 0.05;

  private static final double NOTABLE_EFFORT = 20;

  /** The share for an index that is in doubt. */
  private static final double CONVINCING_SHARE = 0.25;

  /**
   * What one index must save.
   *
   * @param share of the time of some one statement
   * @param milliseconds over the whole workload, unless somebody feels the gain
   */
  public record Bar(double share, double milliseconds) {}

  /** A statement under one plan: the time of all its calls, and the effort of one. */
  public record Burden(double milliseconds, double effort, long calls) {
    public static Burden of(PlannedStatement statement, Estimate plan) {
      double time = statement.milliseconds(plan);
      return new Burden(time, statement.effortOf(time), statement.statement().calls());
    }
  }

  /** Adds up what an index does to the statements. */
  public static final class Tally {
    private final Bar bar;
    private double saved;
    private boolean notable;
    private boolean felt;

    public Tally(Bar bar) {
      this.bar = bar;
    }

    public void add(Burden before, Burden after) {
      double gain = before.milliseconds() - after.milliseconds();
      saved += gain;
      if (gain >= bar.share() * before.milliseconds()
          && before.effort() - after.effort() >= NOTABLE_EFFORT) {
        notable = true;
        felt |= gain >= PlannedStatement.FELT_MILLISECONDS * before.calls();
      }
    }

    public double saved() {
      return saved;
    }

    public boolean isEnough(double upkeep) {
      return saved > upkeep && notable && (felt || saved - upkeep >= bar.milliseconds());
    }
  }

  private Worth() {}

  public static Bar bar(Index index, Effect effect, Problem problem) {
    return new Bar(
        isDoubtful(index, effect) ? CONVINCING_SHARE : NOTABLE_SHARE,
        problem.limits().minSaving() * problem.workload().milliseconds());
  }

  /** Whether experience or the regression indicator speaks against it. */
  public static boolean isDoubtful(Index index, Effect effect) {
    return Experience.doubts(Experience.about(index, effect))
        || Risk.of(index, effect).filter(Risk::isHigh).isPresent();
  }

  /** No index is worth having that saves fewer milliseconds. */
  public static double least(Problem problem) {
    return Math.min(
        PlannedStatement.FELT_MILLISECONDS,
        problem.limits().minSaving() * problem.workload().milliseconds());
  }

  /** What speaks against it, if anything. */
  public static Optional<String> objection(Index index, Effect effect, Problem problem) {
    if (effect.changes().stream().noneMatch(change -> change.after().uses(index))) {
      return Optional.of("no plan uses it");
    }
    if (effect.net() <= 0 && effect.upkeep() > 0) {
      return Optional.of("it saves less than its upkeep costs the writes");
    }
    Tally tally = new Tally(bar(index, effect, problem));
    for (Effect.Change change : effect.changes()) {
      tally.add(
          Burden.of(change.statement(), change.before()),
          Burden.of(change.statement(), change.after()));
    }
    return tally.isEnough(effect.upkeep()) ? Optional.empty() : Optional.of("it saves too little");
  }
}
