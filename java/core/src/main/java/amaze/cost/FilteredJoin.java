package amaze.cost;

import amaze.catalog.BlockSample;
import amaze.catalog.SampledStatistics;
import amaze.cost.JoinClauses.Equality;
import java.util.List;
import java.util.OptionalDouble;

/**
 * The planner assumes that each row of a table is referred to equally often, so that a filter that
 * keeps 1% of the rows keeps 1% of the join. Where the statistics contradict that, this counts the
 * rows of a sample that refer to those that pass the filter.
 */
record FilteredJoin(SampledStatistics sampled) implements SelectivityRule {
  @Override
  public Answer apply(Join join) {
    JoinGraph graph = join.graph();
    return join.each(
        equality -> {
          Equality keyFirst = graph.keyFirst(equality);
          return graph
              .filter(keyFirst.left().alias())
              .map(filter -> selectivity(join.query(), keyFirst, filter))
              .orElse(OptionalDouble.empty());
        });
  }

  /** Of an equality with the key on its left, where the key's rows pass this filter. */
  OptionalDouble selectivity(
      QueryProfile query, Equality equality, SampledStatistics.Filter filter) {
    JoinGraph graph = query.graph();
    SampledStatistics.Side referring = graph.side(List.of(equality.right()));
    SampledStatistics.Side key = graph.side(List.of(equality.left()));
    if (!BlockSample.canHoldAll(key.table())
        || !sampled.hasSkewedReferences(referring, graph.distinct(equality.left()))) {
      return OptionalDouble.empty();
    }
    double planned = graph.plannedSelectivity(List.of(equality));
    // That few rows match says nothing where amaze has chosen the filter's values itself.
    return sampled.matches(referring, key.where(filter)).stream()
        .filter(
            found -> found.areEvidence() || (!query.assumesValues() && found.contradict(planned)))
        .mapToDouble(SampledStatistics.Matches::selectivity)
        .findFirst();
  }
}
