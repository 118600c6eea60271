package amaze.baseline;

import amaze.index.Index;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Schlosser, Kossmann and Boissier, "Efficient Scalable Multi-Attribute Index Selection Using
 * Recursive Strategies" (ICDE 2019). Each step adds an index on one column, or a column to the end
 * of a chosen index: whichever saves most cost per added byte.
 *
 * <p>Departures:
 *
 * <ul>
 *   <li>Costs are the planner's, with none for writes or for changing the configuration.
 *   <li>A step must lower the cost by a factor of 1.003, as in Kossmann et al.'s evaluation.
 *   <li>As there, a step is costed before it is checked against the budget, and a single column
 *       that no longer fits is not tried again. So the two make about as many planner calls.
 *   <li>An index that is already built can be widened too. The wider one is new, and pays in full.
 * </ul>
 */
final class Extend implements Heuristic {
  private static final double LEAST_IMPROVEMENT = 1.003;

  /** A new index, in place of the one that it widens if that was chosen. */
  private record Move(Index added, List<Index> replaced) {
    Set<Index> applyTo(Set<Index> set) {
      return IndexTransformations.replace(set, replaced, List.of(added));
    }
  }

  @Override
  public String name() {
    return "extend";
  }

  @Override
  public Set<Index> choose(HeuristicRun run) {
    Set<Index> singles = run.singles();
    Set<Index> built = run.built();
    Set<Index> chosen = Set.of();
    while (true) {
      Optional<Move> move = best(run, chosen, moves(run, chosen, singles, built));
      if (move.isEmpty()) {
        return chosen;
      }
      Set<Index> next = move.get().applyTo(chosen);
      singles.removeIf(single -> !run.remaining().fits(IndexTransformations.with(next, single)));
      chosen = next;
      run.note(
          (move.get().replaced().isEmpty() ? "adds " : "widens an index to ") + move.get().added(),
          run.cost(chosen));
    }
  }

  private static List<Move> moves(
      HeuristicRun run, Set<Index> chosen, Set<Index> singles, Set<Index> built) {
    List<Move> moves = new ArrayList<>();
    singles.forEach(single -> moves.add(new Move(single, List.of())));
    for (Index index : IndexTransformations.replace(chosen, List.of(), built)) {
      List<Index> replaced = chosen.contains(index) ? List.of(index) : List.of();
      run.extensions(index).forEach(wider -> moves.add(new Move(wider, replaced)));
    }
    moves.removeIf(move -> chosen.contains(move.added()));
    return moves;
  }

  private static Optional<Move> best(HeuristicRun run, Set<Index> chosen, List<Move> moves) {
    RemainingBudget remaining = run.remaining();
    double now = run.cost(chosen);
    remaining.measure(moves.stream().map(Move::added).toList());
    Optional<Move> best = Optional.empty();
    double bestRatio = 0;
    for (Move move : moves) {
      Set<Index> next = move.applyTo(chosen);
      double cost = run.cost(next);
      // A second column can fit into padding, and so add no byte.
      long bytes = Math.max(1, remaining.size(move.added()) - remaining.size(move.replaced()));
      double ratio = (now - cost) / (double) bytes;
      if (cost * LEAST_IMPROVEMENT < now && ratio > bestRatio && remaining.fits(next)) {
        best = Optional.of(move);
        bestRatio = ratio;
      }
    }
    return best;
  }
}
