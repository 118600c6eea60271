package amaze.agent;

import amaze.candidate.Candidate;
import java.util.List;

/**
 * The five agents of section 6 of the AMAZe paper. They only propose: the board checks and applies.
 */
record Mind(
    Planning planning,
    Selection selection,
    Combination combination,
    Revision revision,
    Reflection reflection) {

  /** Chooses which agent works next, or ends the loop. */
  interface Planning {
    Action plan(Board board, Suggestion suggestion);
  }

  /** Chooses one single-column index. */
  interface Selection {
    Candidate select(Board board);
  }

  /** Chooses one composite index, which takes the place of those that it makes needless. */
  interface Combination {
    Candidate combine(Board board);
  }

  /** Chooses which indexes to take out again. */
  interface Revision {
    List<Candidate> revise(Board board);
  }

  /** Looks at the path so far, and advises the next planning. */
  interface Reflection {
    Suggestion reflect(Board board, List<Turn> turns);
  }
}
