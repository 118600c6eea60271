package amaze.cost;

import amaze.cost.JoinClauses.Equality;
import java.util.OptionalDouble;

/**
 * A key has no more distinct values than rows that pass its filter, where the planner divides by
 * those of the whole table. So a filter whose values are unknown is taken to select keys that are
 * in use.
 */
record FilteredDistinctValues() implements SelectivityRule {
  /** From this ratio of a key's values to those in use on, few are in use. */
  private static final double FEW = 3;

  @Override
  public Answer apply(Join join) {
    JoinGraph graph = join.graph();
    return join.each(
        equality -> {
          Equality keyFirst = graph.keyFirst(equality);
          String alias = keyFirst.left().alias();
          double inUse = graph.distinct(keyFirst.right());
          boolean unknown = join.query().assumesValues() || !graph.hasKnownFilter(alias);
          return unknown
                  && graph.filteredRows(alias).filter(passing -> passing <= inUse).isPresent()
                  && inUse * FEW <= graph.distinct(keyFirst.left())
              ? OptionalDouble.of(1 / inUse)
              : OptionalDouble.empty();
        });
  }
}
