package amaze.baseline;

import amaze.index.Index;
import amaze.text.Phrases;
import java.util.List;
import java.util.Set;

/**
 * Chaudhuri and Narasayya, "An Efficient, Cost-Driven Index Selection Tool for Microsoft SQL
 * Server" (VLDB 1997). The candidates are the indexes that are best for some statement on its own.
 * Greedy(2, k) chooses among them: the best pair, then one more at a time. The winners are widened
 * by a column (the paper's MC_LEAD), and all is done again.
 *
 * <p>Departures:
 *
 * <ul>
 *   <li>The paper limits the count. Here no set that is over the budget is considered either.
 *   <li>For one statement no pairs are tried. The planner's choice among all of its indexes shows
 *       those that help only together, in one call.
 *   <li>For the workload, plain greedy goes first, so that there is an answer at the time limit.
 *       The cheapest set of any pass is returned.
 *   <li>No cost is derived from atomic configurations, and none is charged for writes.
 *   <li>Indexes that are already built are widened too.
 * </ul>
 */
final class AutoAdmin implements Heuristic {
  @Override
  public String name() {
    return "autoadmin";
  }

  @Override
  public Set<Index> choose(HeuristicRun run) {
    Set<Index> chosen = Set.of();
    Set<Index> admissible = run.singles();
    for (int width = 1; width <= run.width(); width++) {
      if (width > 1) {
        admissible = IndexTransformations.sorted(chosen);
        for (Index index : IndexTransformations.replace(chosen, List.of(), run.built())) {
          admissible.addAll(run.extensions(index));
        }
      }
      Set<Index> candidates = candidates(run, run.remaining().affordable(admissible));
      chosen = cheaper(run, chosen, enumerate(run, candidates));
      run.note(
          "chooses among " + Phrases.indexes(candidates.size()) + " of width up to " + width,
          run.cost(chosen));
    }
    return chosen;
  }

  private static Set<Index> candidates(HeuristicRun run, Set<Index> admissible) {
    Set<Index> candidates = IndexTransformations.sorted(List.of());
    for (Query query : run.queries()) {
      List<Index> own = admissible.stream().filter(query::namesAllOf).toList();
      candidates.addAll(run.offer(query, own.stream()).used());
      candidates.addAll(Greedy.grow(Set.of(), own, run.remaining(), set -> run.cost(query, set)));
    }
    run.hold(candidates);
    return candidates;
  }

  private static Set<Index> enumerate(HeuristicRun run, Set<Index> candidates) {
    RemainingBudget remaining = run.remaining();
    Set<Index> plain = Greedy.grow(Set.of(), candidates, remaining, run::cost);
    List<Index> list = List.copyOf(candidates);
    Set<Index> seed = Set.of();
    double lowest = run.cost(seed);
    for (int i = 0; i < list.size(); i++) {
      // The two are the same at first, so that a pair must beat its first index alone.
      for (int j = i; j < list.size(); j++) {
        Set<Index> pair = IndexTransformations.sorted(List.of(list.get(i), list.get(j)));
        double cost = remaining.fits(pair) ? run.cost(pair) : lowest;
        if (cost < lowest - HeuristicRun.NOISE) {
          seed = pair;
          lowest = cost;
        }
      }
    }
    return cheaper(run, plain, Greedy.grow(seed, candidates, remaining, run::cost));
  }

  private static Set<Index> cheaper(HeuristicRun run, Set<Index> first, Set<Index> second) {
    return run.cost(second) < run.cost(first) - HeuristicRun.NOISE ? second : first;
  }
}
