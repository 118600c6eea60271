package amaze.lab.learned;

import amaze.baseline.Episode;
import amaze.baseline.Query;
import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Index;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Kossmann, Kastius and Schlosser, "SWIRL: Selection of Workload-aware Indexes using Reinforcement
 * Learning" (EDBT 2022). PPO learns from the topics of the statements' plans which index saves most
 * per byte. A mask hides the indexes on columns that the workload does not name, and each wider one
 * until its prefix is chosen. It moves until nothing fits.
 *
 * <p>Departures, beside those of {@link ObservationEncoder} and {@link Ppo}:
 *
 * <ul>
 *   <li>An index has up to two columns, as for the other baselines. The paper goes up to three.
 *   <li>The reward is the logarithm of one plus the saving per byte, and an index counts as at
 *       least 0.2% of the tables. The paper scales rewards by their running spread, which tiny
 *       indexes then decide.
 *   <li>There are 100 topics in place of 50, since {@link BagOfOperators} makes more words of a
 *       plan.
 *   <li>A prefix that was made wider cannot be chosen again.
 * </ul>
 */
class Swirl implements RlAdvisorSpec {
  private static final double LEAST_SIZE = 0.002;

  @Override
  public String name() {
    return "swirl";
  }

  @Override
  public Predicate<Index> relevant(List<Query> workload, TrainingProblem problem) {
    Map<Table, Set<Column>> named = new HashMap<>();
    workload.forEach(
        query ->
            query
                .columns()
                .forEach(
                    (table, columns) ->
                        named.computeIfAbsent(table, any -> new HashSet<>()).addAll(columns)));
    return index -> named.getOrDefault(index.table(), Set.of()).containsAll(index.columns());
  }

  @Override
  public boolean permits(Episode state, Index index) {
    return index.keys().size() == 1 || state.narrower(index).isPresent();
  }

  @Override
  public double reward(Episode before, Episode after, TrainingProblem problem) {
    double perSize =
        (after.saving() - before.saving())
            / Math.max(LEAST_SIZE, problem.share(after.size() - before.size()));
    return Math.copySign(Math.log1p(Math.abs(perSize)), perSize);
  }

  @Override
  public Learner learner(Networks networks) {
    return new Ppo(networks);
  }
}
