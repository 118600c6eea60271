package amaze.baseline;

import amaze.baseline.WhatIfOptimizer.Answer;
import amaze.index.Index;
import amaze.text.Phrases;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Valentin, Zuliani, Zilio, Lohman and Skelley, "DB2 Advisor: An Optimizer Smart Enough to
 * Recommend Its Own Indexes" (ICDE 2000). Each statement is planned once with every index that
 * could serve it. Each index in that plan is credited with the whole saving, and the budget is
 * filled as a knapsack.
 *
 * <p>Departures:
 *
 * <ul>
 *   <li>There are no random variations of the knapsack's answer.
 *   <li>Candidates come from the paper's brute-force enumeration, not its smart one, and beyond two
 *       columns only from widening those that a plan uses.
 *   <li>No cost is charged for writes.
 *   <li>Where max_indexes binds, the knapsack is also filled by benefit alone, and the better kept.
 * </ul>
 */
final class Db2Advis implements Heuristic {
  @Override
  public String name() {
    return "db2advis";
  }

  @Override
  public Set<Index> choose(HeuristicRun run) {
    Map<Index, Double> benefits = new HashMap<>();
    for (Query query : run.queries()) {
      Answer ideal = run.ideal(query);
      double saving = (query.today() - ideal.cost()) * (double) query.calls();
      ideal.used().forEach(index -> benefits.merge(index, saving, Double::sum));
    }
    run.note("finds " + Phrases.indexes(benefits.size()) + " that plans use");
    absorbPrefixes(benefits, run.remaining());
    return run.remaining().fill(Set.of(), benefits);
  }

  /** An index takes over the benefit of each of its prefixes that has less per byte. */
  private static void absorbPrefixes(Map<Index, Double> benefits, RemainingBudget remaining) {
    List<Index> ranked = remaining.rank(benefits.keySet(), benefits, true);
    for (int i = 0; i < ranked.size(); i++) {
      Index index = ranked.get(i);
      for (Index prefix : IndexTransformations.prefixes(index)) {
        if (benefits.containsKey(index)
            && benefits.containsKey(prefix)
            && ranked.indexOf(prefix) > i) {
          benefits.merge(index, benefits.getOrDefault(prefix, 0.0), Double::sum);
          benefits.remove(prefix);
        }
      }
    }
  }
}
