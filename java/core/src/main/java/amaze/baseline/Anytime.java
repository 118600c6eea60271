package amaze.baseline;

import amaze.index.Index;
import amaze.text.Phrases;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * Chaudhuri and Narasayya, "Anytime Algorithm of Database Tuning Advisor for Microsoft SQL Server"
 * (2020), as Kossmann et al. evaluate it. The candidates are the indexes of every statement's ideal
 * plan, and their merges. A greedy search starts from each of them in turn, and the best result
 * wins.
 *
 * <p>Departures:
 *
 * <ul>
 *   <li>The whole workload is tuned at once, not in time slices, and no column is ruled out first.
 *   <li>The ideal plans come from offering every order of a statement's columns.
 *   <li>A seed is one index. The empty seed goes first, and the others by what they save alone.
 *   <li>There are no views, partitions or included columns, and no cost for writes.
 * </ul>
 */
final class Anytime implements Heuristic {
  @Override
  public String name() {
    return "anytime";
  }

  @Override
  public Set<Index> choose(HeuristicRun run) {
    RemainingBudget remaining = run.remaining();
    Set<Index> candidates = remaining.affordable(withMerges(run, run.ideals()));
    Set<Index> best = Greedy.grow(Set.of(), candidates, remaining, run::cost);
    double lowest = run.cost(best);
    run.note("chooses greedily among " + Phrases.indexes(candidates.size()), lowest);

    List<Index> seeds =
        candidates.stream()
            .sorted(Comparator.comparingDouble(index -> run.cost(Set.of(index))))
            .toList();
    for (Index seed : seeds) {
      Set<Index> grown = Greedy.grow(Set.of(seed), candidates, remaining, run::cost);
      double cost = run.cost(grown);
      if (cost < lowest - HeuristicRun.NOISE) {
        best = grown;
        lowest = cost;
        run.note("does better when it starts from " + seed, cost);
      }
    }
    return best;
  }

  private static Set<Index> withMerges(HeuristicRun run, Set<Index> indexes) {
    Set<Index> all = IndexTransformations.sorted(indexes);
    for (Index index : indexes) {
      run.checkTime();
      IndexTransformations.siblings(index, indexes).stream()
          .map(other -> IndexTransformations.merge(index, other, run.width()))
          .filter(run::admits)
          .forEach(all::add);
    }
    return all;
  }
}
