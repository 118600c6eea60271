package amaze.candidate;

import amaze.index.Index;
import java.util.List;
import java.util.stream.Stream;

/**
 * A kind of index other than a plain B-tree, and when to propose one. What the plans or their model
 * then make of a proposal decides whether it becomes a candidate.
 */
interface IndexKind {
  List<IndexKind> ALL =
      List.of(
          new OnExpressions(),
          new ForPrefixes(),
          new Inverted(),
          new Partial(),
          new BlockRanges(),
          new Covering());

  /** The kinds that propose more where room is short. */
  List<IndexKind> WITH_MAKESHIFTS = List.of(new ForPrefixes(), new Partial(), new BlockRanges());

  /** As the agents' steps and prompts cite it. */
  String name();

  Stream<Index> propose(Opening opening);
}
