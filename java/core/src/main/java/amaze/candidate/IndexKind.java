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
          new ExpressionIndexRule(),
          new PatternOpsRule(),
          new GinGistRule(),
          new PartialIndexRule(),
          new BrinRule(),
          new IncludeColumnsRule());

  /** The kinds that propose more where room is short. */
  List<IndexKind> WITH_FALLBACK_INDEXES =
      List.of(new PatternOpsRule(), new PartialIndexRule(), new BrinRule());

  /** As the agents' steps and prompts cite it. */
  String name();

  Stream<Index> propose(TableAccessContext context);
}
