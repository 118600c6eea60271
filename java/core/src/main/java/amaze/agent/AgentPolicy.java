package amaze.agent;

import amaze.candidate.Candidate;
import java.util.List;

/**
 * The five agents of section 6 of the AMAZe paper. They only propose: the board checks and applies.
 */
record AgentPolicy(
    Planning planning,
    Selection selection,
    Selection combination,
    Revision revision,
    Reflection reflection) {

  /** Chooses which agent works next, or ends the loop. */
  interface Planning {
    Action plan(AgentState state, Suggestion suggestion);
  }

  /**
   * Chooses indexes for these actions, the best first. The selection agent's have one column. The
   * combination agent's have several, and take the place of those that they make needless.
   */
  interface Selection {
    List<Candidate> choose(AgentState state, List<Action> actions);
  }

  /** Chooses which indexes to take out again. */
  interface Revision {
    List<Candidate> revise(AgentState state);
  }

  /** Looks at the path so far, and advises the next planning. */
  interface Reflection {
    Suggestion reflect(AgentState state, List<LoopIteration> turns);
  }
}
