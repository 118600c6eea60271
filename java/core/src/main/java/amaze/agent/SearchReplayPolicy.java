package amaze.agent;

import amaze.candidate.Candidate;
import java.util.Comparator;
import java.util.List;

/**
 * The built-in mind: it decides from the predicted times alone. Planning works out the best set
 * that the chosen indexes can grow into, and the other agents carry that out.
 */
final class SearchReplayPolicy {
  /** It adds one index at a time, so that the history shows each. */
  static final AgentPolicy MIND = mind((state, actions) -> best(state, actions).subList(0, 1));

  /** In a model's place it takes as many in one step as a model may. */
  static final AgentPolicy FALLBACK = mind(SearchReplayPolicy::best);

  private SearchReplayPolicy() {}

  private static AgentPolicy mind(AgentPolicy.Selection choice) {
    return new AgentPolicy(
        SearchReplayPolicy::plan,
        choice,
        choice,
        SearchReplayPolicy::revise,
        SearchReplayPolicy::reflect);
  }

  private static Action plan(AgentState state, Suggestion suggestion) {
    List<Action> open = state.stillToAdd().stream().map(AgentState::actionFor).toList();
    if (!open.isEmpty()) {
      return suggestion == Suggestion.S1 && open.contains(Action.SELECTION)
          ? Action.SELECTION
          : open.get(0);
    }
    return state.isPossible(Action.REVISION) && !revise(state).isEmpty()
        ? Action.REVISION
        : Action.STOP;
  }

  /** A model's planning can call on an agent that has no part left in the best set. */
  private static List<Candidate> best(AgentState state, List<Action> actions) {
    List<Candidate> planned =
        state.stillToAdd().stream()
            .filter(candidate -> actions.contains(AgentState.actionFor(candidate)))
            .toList();
    return planned.isEmpty() ? List.of(state.menu(actions).get(0).candidate()) : planned;
  }

  /**
   * One at a time: two indexes that can stand in for each other both look needless. The search has
   * judged its own indexes as a set, so only the others are in question.
   */
  private static List<Candidate> revise(AgentState state) {
    return state.outsiders().stream()
        .map(state::standing)
        .filter(standing -> standing.objection().isPresent())
        .min(Comparator.comparingDouble(standing -> standing.effect().net()))
        .map(AgentState.MarginalBenefit::candidate)
        .stream()
        .toList();
  }

  private static Suggestion reflect(AgentState state, List<LoopIteration> turns) {
    LoopIteration last = turns.get(turns.size() - 1);
    if (last.corrected()) {
      return Suggestion.S2;
    }
    if (!last.changed()) {
      return Suggestion.S1;
    }
    return state.stillToAdd().isEmpty() ? Suggestion.NONE : Suggestion.S3;
  }
}
