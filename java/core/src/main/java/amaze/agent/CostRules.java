package amaze.agent;

import amaze.candidate.Candidate;
import java.util.Comparator;
import java.util.List;

/**
 * The built-in mind: it decides from the predicted times alone. Planning works out the best set
 * that the chosen indexes can grow into, and the other agents carry that out.
 */
final class CostRules {
  /** It adds one index at a time, so that the history shows each. */
  static final Mind MIND = mind((board, actions) -> best(board, actions).subList(0, 1));

  /** In a model's place it takes as many in one step as a model may. */
  static final Mind DEPUTY = mind(CostRules::best);

  private CostRules() {}

  private static Mind mind(Mind.Choice choice) {
    return new Mind(CostRules::plan, choice, choice, CostRules::revise, CostRules::reflect);
  }

  private static Action plan(Board board, Suggestion suggestion) {
    List<Action> open = board.stillToAdd().stream().map(Board::actionFor).toList();
    if (!open.isEmpty()) {
      return suggestion == Suggestion.S1 && open.contains(Action.SELECTION)
          ? Action.SELECTION
          : open.get(0);
    }
    return board.isPossible(Action.REVISION) && !revise(board).isEmpty()
        ? Action.REVISION
        : Action.STOP;
  }

  /** A model's planning can call on an agent that has no part left in the best set. */
  private static List<Candidate> best(Board board, List<Action> actions) {
    List<Candidate> planned =
        board.stillToAdd().stream()
            .filter(candidate -> actions.contains(Board.actionFor(candidate)))
            .toList();
    return planned.isEmpty() ? List.of(board.menu(actions).get(0).candidate()) : planned;
  }

  /**
   * One at a time: two indexes that can stand in for each other both look needless. The search has
   * judged its own indexes as a set, so only the others are in question.
   */
  private static List<Candidate> revise(Board board) {
    return board.outsiders().stream()
        .map(board::standing)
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
    return board.stillToAdd().isEmpty() ? Suggestion.NONE : Suggestion.S3;
  }
}
