package amaze.baseline;

import amaze.index.Index;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A published way to choose indexes by the planner's cost. It keeps no state between runs. */
public interface Heuristic {
  List<Heuristic> ALL =
      List.of(
          new Extend(),
          new Db2Advis(),
          new AutoAdmin(),
          new Drop(),
          new Relaxation(),
          new Anytime(),
          new Mcts());

  static Optional<Heuristic> named(String name) {
    return ALL.stream().filter(heuristic -> heuristic.name().equals(name)).findFirst();
  }

  /** Its name as an advisor. */
  String name();

  /**
   * A set that {@link RemainingBudget#fits}. At the time limit the run breaks this call off, and
   * answers from what it has seen.
   */
  Set<Index> choose(HeuristicRun run);
}
