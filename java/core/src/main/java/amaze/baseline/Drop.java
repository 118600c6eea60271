package amaze.baseline;

import amaze.index.Index;
import amaze.text.Phrases;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Whang, "Index Selection in Relational Databases" (FODO 1985). It starts with an index on every
 * column, and drops the one that is missed least, again and again. No index has a second column.
 *
 * <p>Departures:
 *
 * <ul>
 *   <li>The paper stops when no drop lowers its own cost model, which charges for writes. Here
 *       costs are the planner's, and it stops when the set fits.
 *   <li>While the set is over the budget, the loss is counted per byte freed. An index that alone
 *       is over the budget is never in the set.
 *   <li>Indexes that no plan uses go all at once, since each would be the next to go.
 *   <li>No groups of two or more used indexes are dropped in one step.
 * </ul>
 */
final class Drop implements Heuristic {
  @Override
  public String name() {
    return "drop";
  }

  @Override
  public Set<Index> choose(HeuristicRun run) {
    RemainingBudget remaining = run.remaining();
    Set<Index> kept = remaining.affordable(run.singles());
    run.note("starts with " + Phrases.indexes(kept.size()));
    while (true) {
      run.hold(kept);
      Set<Index> used = run.used(kept);
      if (used.size() < kept.size()) {
        run.note("drops " + Phrases.indexes(kept.size() - used.size()) + " that no plan uses");
        kept = used;
      } else if (remaining.fits(kept)) {
        return kept;
      } else {
        Index dropped = leastMissed(run, kept);
        kept = IndexTransformations.replace(kept, List.of(dropped), List.of());
        run.note("drops " + dropped, run.cost(kept));
      }
    }
  }

  private static Index leastMissed(HeuristicRun run, Set<Index> kept) {
    double now = run.cost(kept);
    Map<Index, Double> losses = new LinkedHashMap<>();
    for (Index index : kept) {
      Set<Index> rest = IndexTransformations.replace(kept, List.of(index), List.of());
      losses.put(index, (run.cost(rest) - now) / (double) run.remaining().relief(kept, rest));
    }
    return Collections.min(losses.entrySet(), Map.Entry.comparingByValue()).getKey();
  }
}
