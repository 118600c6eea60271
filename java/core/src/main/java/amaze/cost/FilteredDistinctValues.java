package amaze.cost;

import amaze.catalog.SampledStatistics;
import amaze.cost.JoinClauses.Equality;
import java.util.OptionalDouble;

/**
 * A key has no more distinct values than rows that pass its filter, where the planner divides by
 * those of the whole table. So a filter whose values are unknown is taken to select keys that are
 * in use.
 */
record FilteredDistinctValues() implements SelectivityRule {
  @Override
  public Answer apply(Join join) {
    JoinGraph graph = join.graph();
    return join.each(
        equality -> {
          Equality keyFirst = graph.keyFirst(equality);
          String alias = keyFirst.left().alias();
          double inUse = graph.distinct(keyFirst.right());
          boolean unknown = join.query().assumesValues() || graph.filter(alias).isEmpty();
          return unknown
                  && graph.filteredRows(alias).filter(passing -> passing <= inUse).isPresent()
                  && SampledStatistics.usesFew(inUse, graph.distinct(keyFirst.left()))
              ? OptionalDouble.of(1 / inUse)
              : OptionalDouble.empty();
        });
  }
}
