package amaze.cost;

import amaze.cost.JoinClauses.Equality;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Puts a join's equalities to each {@link SelectivityRule} in turn. The rest count as in the
 * planner.
 */
record JoinSelectivity(QueryProfile query, List<SelectivityRule> rules) {
  JoinGraph graph() {
    return query.graph();
  }

  /**
   * The share of pairs of rows that pass these equalities, whose left columns are the outer side's.
   *
   * @param largerSide its rows stand in for the distinct values where no column has statistics
   */
  double of(List<Equality> equalities, Set<String> outer, Set<String> inner, double largerSide) {
    List<Equality> open = new ArrayList<>();
    double unknownValues = 1;
    for (Equality equality : equalities) {
      double left = graph().distinct(equality.left());
      double right = graph().distinct(equality.right());
      if (left > 0 && right > 0) {
        open.add(equality);
      } else {
        unknownValues = Math.max(unknownValues, left + right > 0 ? left + right : largerSide);
      }
    }
    double selectivity = 1;
    for (SelectivityRule rule : rules) {
      SelectivityRule.Answer answer =
          rule.apply(new SelectivityRule.Join(query, open, outer, inner));
      open.removeAll(answer.equalities());
      selectivity *= answer.selectivity();
    }
    return Math.min(1 / unknownValues, selectivity * graph().plannedSelectivity(open));
  }
}
