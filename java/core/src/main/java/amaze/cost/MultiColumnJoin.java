package amaze.cost;

import amaze.catalog.SampledStatistics;
import amaze.cost.JoinClauses.Equality;
import amaze.plan.Operand.Reference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The planner takes the columns of a join for independent, which those of one key are not. This
 * matches samples of the two relations that share most of the equalities, directly or through
 * others.
 */
record MultiColumnJoin(SampledStatistics sampled) implements SelectivityRule {
  @Override
  public Answer apply(Join join) {
    Map<Equality, Equality> shared = join.open().size() < 2 ? Map.of() : betweenTwoRelations(join);
    if (shared.size() < 2) {
      return Answer.NONE;
    }
    List<Equality> key = new ArrayList<>(shared.values());
    key.sort(
        Comparator.comparing(
            each -> Collections.min(List.of(each.left().column(), each.right().column()))));
    JoinGraph graph = join.graph();
    List<Equality> answered = List.copyOf(shared.keySet());
    return sampled
        .matches(
            graph.side(key.stream().map(Equality::left).toList()),
            graph.side(key.stream().map(Equality::right).toList()))
        .filter(
            found ->
                found.areEvidence() && found.selectivity() > graph.plannedSelectivity(answered))
        .map(found -> new Answer(answered, found.selectivity()))
        .orElse(Answer.NONE);
  }

  /** Some of the open equalities, each with the same one written for those two relations. */
  private static Map<Equality, Equality> betweenTwoRelations(Join join) {
    Map<List<String>, Map<Equality, Equality>> byRelations = new LinkedHashMap<>();
    for (Equality equality : join.open()) {
      for (Reference left : join.graph().equalTo(equality.left())) {
        for (Reference right : join.graph().equalTo(equality.right())) {
          if (join.outer().contains(left.alias()) && join.inner().contains(right.alias())) {
            byRelations
                .computeIfAbsent(List.of(left.alias(), right.alias()), any -> new LinkedHashMap<>())
                .put(equality, new Equality(left, right));
          }
        }
      }
    }
    return byRelations.values().stream().max(Comparator.comparingInt(Map::size)).orElse(Map.of());
  }
}
