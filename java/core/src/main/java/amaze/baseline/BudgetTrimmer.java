package amaze.baseline;

import amaze.baseline.WhatIfOptimizer.Answer;
import amaze.index.Index;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Makes a set fit in few planner calls, or none. Each statement's saving is shared equally among
 * the indexes of its plan, and those with least per byte go. What an index alone would lose is no
 * guide here: of two that can stand in for each other, both would seem worthless.
 */
record BudgetTrimmer(List<Query> queries, CostCache costs, RemainingBudget remaining) {
  /** One in so many goes before the plans are made again, and show who has taken its work over. */
  private static final int STRIDE = 10;

  Set<Index> of(Set<Index> indexes) {
    Set<Index> kept = remaining.affordable(indexes);
    Map<Index, Double> worth = credit(indexes, query -> costs.bestSeen(query, indexes));
    try {
      while (!remaining.fits(kept)) {
        worth.putAll(credit(kept, query -> costs.answer(query, kept)));
        List<Index> ranked = remaining.rank(kept, worth);
        int stay = ranked.size() - 1 - ranked.size() / STRIDE;
        for (int i = ranked.size() - 1; i >= stay && !remaining.fits(kept); i--) {
          kept.remove(ranked.get(i));
        }
      }
      Set<Index> filled = remaining.fill(kept, worth);
      worth.putAll(credit(filled, query -> costs.answer(query, filled)));
      filled.removeIf(index -> worth.getOrDefault(index, 0.0) <= 0);
      return filled;
    } catch (OutOfTime late) {
      return remaining.fill(Set.of(), worth);
    }
  }

  private Map<Index, Double> credit(Set<Index> indexes, Function<Query, Answer> plans) {
    Map<Index, Double> worth = new HashMap<>();
    indexes.forEach(index -> worth.put(index, 0.0));
    for (Query query : queries) {
      Answer answer = plans.apply(query);
      double saving = (query.today() - answer.cost()) * (double) query.calls();
      answer
          .used()
          .forEach(index -> worth.merge(index, saving / answer.used().size(), Double::sum));
    }
    return worth;
  }
}
