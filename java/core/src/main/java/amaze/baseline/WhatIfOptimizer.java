package amaze.baseline;

import amaze.catalog.Bytes;
import amaze.index.Index;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** All that the heuristics ask of a database. */
interface WhatIfOptimizer {
  /** The planner's cost of one call, and the offered indexes that its plan uses. */
  record Answer(double cost, Set<Index> used) {}

  /** Nothing where the statement can no longer be planned. */
  Optional<Answer> plan(Query query, List<Index> offered);

  /** What each takes from the budget, in the same order. */
  List<Bytes> sizes(List<Index> indexes);

  /** Whether an index that is already built serves all that this one would. */
  boolean exists(Index index);

  /** Whether its entries are narrow enough for a B-tree. */
  boolean canBuild(Index index);
}
