package amaze.baseline;

import amaze.index.Index;
import java.util.Collection;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** The greedy half of Chaudhuri and Narasayya's Greedy(m, k), which AutoAdmin and Anytime share. */
final class Greedy {
  private Greedy() {}

  /** Adds whichever candidate fits and lowers the cost most, until none does. */
  static Set<Index> grow(
      Set<Index> seed,
      Collection<Index> candidates,
      RemainingBudget remaining,
      ToDoubleFunction<Set<Index>> cost) {
    Set<Index> best = seed;
    double lowest = cost.applyAsDouble(seed);
    Set<Index> chosen;
    do {
      chosen = best;
      for (Index candidate : candidates) {
        Set<Index> larger = IndexTransformations.with(chosen, candidate);
        if (larger.size() > chosen.size() && remaining.fits(larger)) {
          double tried = cost.applyAsDouble(larger);
          if (tried < lowest - HeuristicRun.NOISE) {
            best = larger;
            lowest = tried;
          }
        }
      }
    } while (best.size() > chosen.size());
    return chosen;
  }
}
