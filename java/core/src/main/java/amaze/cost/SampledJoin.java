package amaze.cost;

import amaze.cost.JoinClauses.Equality;
import java.util.List;

/**
 * The planner assumes that each key is referred to equally often, and that no filter or join
 * depends on another. This counts a join on samples of all the relations on its two sides.
 */
record SampledJoin() implements SelectivityRule {
  @Override
  public Answer apply(Join join) {
    JoinSample sample = join.query().sample();
    List<Equality> answered = join.open().stream().filter(each -> isCounted(each, join)).toList();
    return answered.isEmpty()
        ? Answer.NONE
        : new Answer(answered, sample.selectivity(join.outer(), join.inner()));
  }

  /** A column may be named through one that an earlier join has made equal to it. */
  private static boolean isCounted(Equality equality, Join join) {
    JoinGraph graph = join.graph();
    return graph.equalTo(equality.left()).stream()
        .filter(left -> join.outer().contains(left.alias()))
        .anyMatch(
            left ->
                graph.equalTo(equality.right()).stream()
                    .filter(right -> join.inner().contains(right.alias()))
                    .anyMatch(right -> join.query().sample().covers(new Equality(left, right))));
  }
}
