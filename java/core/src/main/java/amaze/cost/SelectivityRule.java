package amaze.cost;

import amaze.cost.JoinClauses.Equality;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;

/** One way to tell which share of the pairs of rows pass a join's equalities. */
interface SelectivityRule extends Correction {
  /**
   * A join.
   *
   * @param open the equalities that no earlier rule has answered, each with the outer column on the
   *     left and with statistics for both
   * @param outer the relations whose rows are joined on the outer side
   */
  record Join(QueryProfile query, List<Equality> open, Set<String> outer, Set<String> inner) {
    JoinGraph graph() {
      return query.graph();
    }

    /** Answers each equality for which the function has a selectivity. */
    Answer each(Function<Equality, OptionalDouble> selectivityOf) {
      List<Equality> answered = new ArrayList<>();
      double product = 1;
      for (Equality equality : open) {
        OptionalDouble selectivity = selectivityOf.apply(equality);
        if (selectivity.isPresent()) {
          answered.add(equality);
          product *= selectivity.getAsDouble();
        }
      }
      return new Answer(answered, product);
    }
  }

  /** The selectivity of some of the open equalities together. */
  record Answer(List<Equality> equalities, double selectivity) {
    static final Answer NONE = new Answer(List.of(), 1);
  }

  Answer apply(Join join);
}
