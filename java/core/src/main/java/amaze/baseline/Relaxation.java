package amaze.baseline;

import amaze.index.Index;
import amaze.text.Phrases;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Bruno and Chaudhuri, "Automatic Physical Database Tuning: A Relaxation-based Approach" (SIGMOD
 * 2005). It starts with the indexes of every statement's ideal plan. Until they fit, it removes,
 * shortens, merges or splits some: whichever costs least per byte freed.
 *
 * <p>Departures:
 *
 * <ul>
 *   <li>The ideal plans come from offering every order of a statement's columns, not from inside
 *       the optimizer. Each change is planned, where the paper bounds its cost.
 *   <li>A change's loss is counted from the ideal set, not from the set before it, as in Kossmann
 *       et al.'s evaluation. The further the search gets, the more that favours large changes.
 *   <li>It follows one chain of changes and stops at the first set that fits, with no backtracking.
 *   <li>There are no views, clustered indexes or suffix columns, and no cost for writes. A merged
 *       index is cut to the most columns allowed.
 *   <li>Once the budget is kept but max_indexes is not, the cost is counted per index removed.
 * </ul>
 */
final class Relaxation implements Heuristic {
  private record Change(String verb, List<Index> removed, List<Index> added) {
    Set<Index> applyTo(Set<Index> set) {
      return IndexTransformations.replace(set, removed, added);
    }
  }

  @Override
  public String name() {
    return "relaxation";
  }

  @Override
  public Set<Index> choose(HeuristicRun run) {
    Set<Index> kept = run.ideals();
    run.remaining().measure(kept);
    double ideal = run.cost(kept);
    run.note("starts with " + Phrases.indexes(kept.size()), ideal);
    while (!run.remaining().fits(kept)) {
      Change change = mildest(run, kept, ideal);
      kept = change.applyTo(kept);
      run.hold(kept);
      run.note(
          change.verb()
              + " "
              + Phrases.some(change.removed().stream().map(Index::definition).toList(), 2),
          run.cost(kept));
    }
    return kept;
  }

  private static Change mildest(HeuristicRun run, Set<Index> kept, double ideal) {
    RemainingBudget remaining = run.remaining();
    List<Change> changes = changes(run, kept);
    remaining.measure(changes.stream().flatMap(change -> change.added().stream()).toList());
    Change mildest = changes.get(0);
    double lowest = Double.POSITIVE_INFINITY;
    for (Change change : changes) {
      Set<Index> relaxed = change.applyTo(kept);
      double relief = (double) remaining.relief(kept, relaxed);
      if (relief > 0) {
        double loss = run.cost(relaxed) - ideal;
        // Dividing a gain would favour the change that frees least.
        double penalty = loss < 0 ? loss * relief : loss / relief;
        if (penalty < lowest) {
          mildest = change;
          lowest = penalty;
        }
      }
    }
    return mildest;
  }

  /** Removals come first: one of them always brings relief. */
  private static List<Change> changes(HeuristicRun run, Set<Index> kept) {
    List<Change> changes = new ArrayList<>();
    kept.forEach(index -> changes.add(new Change("removes", List.of(index), List.of())));
    for (Index index : kept) {
      run.checkTime();
      for (Index prefix : IndexTransformations.prefixes(index)) {
        changes.add(new Change("shortens", List.of(index), List.of(prefix)));
      }
      for (Index other : IndexTransformations.siblings(index, kept)) {
        List<Index> both = List.of(index, other);
        changes.add(
            new Change(
                "merges", both, List.of(IndexTransformations.merge(index, other, run.width()))));
        changes.add(new Change("splits", both, IndexTransformations.split(index, other)));
      }
    }
    return changes.stream()
        .filter(change -> !change.added().containsAll(change.removed()))
        .map(
            change ->
                new Change(
                    change.verb(),
                    change.removed(),
                    change.added().stream().filter(run::admits).toList()))
        .toList();
  }
}
