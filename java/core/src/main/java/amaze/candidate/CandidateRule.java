package amaze.candidate;

import amaze.index.Index;
import java.util.stream.Stream;

/**
 * Proposes indexes for one table of one statement. Those that some plan then uses become
 * candidates. {@link StatementCandidates#RULES} lists the rules. One that only orders the columns
 * of a B-tree implements {@link CombinationRule}.
 */
interface CandidateRule {
  Stream<Index> propose(TableAccessContext context);

  /** Smaller indexes that serve less well, for a budget that has no room for the others. */
  default Stream<Index> fallbackIndexes(TableAccessContext context) {
    return Stream.of();
  }
}
