package amaze.agent;

import amaze.candidate.Candidate;
import java.util.Comparator;
import java.util.List;

/** The built-in mind: each agent decides from the predicted times alone. */
final class CostRules {
  static final Mind MIND =
      new Mind(
          CostRules::plan,
          board -> best(board, Action.SELECTION),
          board -> best(board, Action.COMBINATION),
          CostRules::revise,
          CostRules::reflect);

  private CostRules() {}

  /** The better of the two agents that add. When neither has anything, revise, and then stop. */
  private static Action plan(Board board, Suggestion suggestion) {
    double selection = score(board, Action.SELECTION);
    double combination = score(board, Action.COMBINATION);
    if (selection > 0 || combination > 0) {
      boolean avoidCombination = suggestion == Suggestion.S1 && selection > 0;
      return selection >= combination || avoidCombination ? Action.SELECTION : Action.COMBINATION;
    }
    return board.isPossible(Action.REVISION) && !revise(board).isEmpty()
        ? Action.REVISION
        : Action.STOP;
  }

  private static double score(Board board, Action action) {
    return board.offers(action, 1).stream().mapToDouble(Move::score).sum();
  }

  private static Candidate best(Board board, Action action) {
    return board.offers(action, 1).get(0).candidate();
  }

  /** One at a time: two indexes that can stand in for each other both look needless. */
  private static List<Candidate> revise(Board board) {
    return board.standings().stream()
        .filter(standing -> standing.objection().isPresent())
        .min(Comparator.comparingDouble(standing -> standing.effect().net()))
        .map(Board.Standing::candidate)
        .stream()
        .toList();
  }

  private static Suggestion reflect(Board board, List<Turn> turns) {
    Turn last = turns.get(turns.size() - 1);
    if (last.corrected()) {
      return Suggestion.S2;
    }
    if (!last.changed()) {
      return Suggestion.S1;
    }
    return board.isPossible(Action.SELECTION) || board.isPossible(Action.COMBINATION)
        ? Suggestion.S3
        : Suggestion.NONE;
  }
}
