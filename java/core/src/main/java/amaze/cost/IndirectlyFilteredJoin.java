package amaze.cost;

import amaze.catalog.BlockSample;
import amaze.catalog.SampledStatistics;
import amaze.cost.JoinClauses.Equality;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;

/**
 * As {@link FilteredJoin}, where the key's table has no filter itself but joins one that has. It
 * applies at the join in which all three relations first meet, so that each join order agrees.
 */
record IndirectlyFilteredJoin(SampledStatistics sampled) implements SelectivityRule {
  @Override
  public Answer apply(Join join) {
    JoinGraph graph = join.graph();
    double factor = 1;
    Set<String> corrected = new HashSet<>();
    for (JoinGraph.Chain chain : graph.chains()) {
      List<String> aliases =
          List.of(
              chain.toReferring().right().alias(),
              chain.toReferring().left().alias(),
              chain.toFiltered().right().alias());
      if (meetIn(join, aliases)
          && graph.table(aliases.get(2)).filter(BlockSample::canHoldAll).isPresent()
          && !corrected.contains(aliases.get(1))) {
        OptionalDouble selectivity =
            new FilteredJoin(sampled)
                .selectivity(join.query(), chain.toReferring(), filter(chain.toFiltered(), graph));
        if (selectivity.isPresent()) {
          corrected.add(aliases.get(1));
          factor *=
              selectivity.getAsDouble() / graph.plannedSelectivity(List.of(chain.toReferring()));
        }
      }
    }
    return new Answer(List.of(), factor);
  }

  private static boolean meetIn(Join join, List<String> aliases) {
    return aliases.stream()
            .allMatch(alias -> join.outer().contains(alias) || join.inner().contains(alias))
        && !join.outer().containsAll(aliases)
        && !join.inner().containsAll(aliases);
  }

  private static SampledStatistics.Filter filter(Equality toFiltered, JoinGraph graph) {
    SampledStatistics.Side filtered =
        graph
            .side(List.of(toFiltered.right()))
            .where(graph.filter(toFiltered.right().alias()).orElseThrow());
    return filtered.asFilterOn(graph.column(toFiltered.left()).orElseThrow());
  }
}
