package amaze.cost;

import static amaze.cost.Plans.filtered;
import static amaze.cost.Plans.lookup;
import static amaze.cost.Plans.loop;
import static amaze.cost.Plans.plan;
import static amaze.cost.Plans.whole;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.plan.Plan;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ActualRowsTest {
  private static final String OUTER = filtered("x", 10, "(x.e = 1)");
  private static final String HASHED =
      Plans.hashJoin("Inner", "(x.a = y.a)", ran(OUTER, 500), ran(whole("y"), 100_000));

  @Test
  void theRowsOfAHashJoinHoldForALoopOverTheSameRelations() {
    Plan loop = plan(loop("Inner", OUTER, lookup("y", "x")));
    QueryProfile query =
        Plans.profile(loop, false).with(Observation.NONE.with(learned(ran(HASHED, 70_000))));
    RowCountRule usual =
        question -> new JoinRows().count(question).or(() -> new ScanRows().count(question));
    CardinalitySource rows =
        new CardinalitySource(List.of(new ActualRows(usual), usual), List.of());

    NodeExecution inner = new LoopEstimator(query, 1).run(rows.count(loop, query)).inputs().get(1);

    assertThat(inner.loops()).isEqualTo(500);
    assertThat(Math.round(inner.rowsReturned())).isEqualTo(70_000);
  }

  @Test
  void aNodeThatALimitHasEndedEarlySaysNothing() {
    String join = HASHED.replaceFirst("`Plan Rows`: 1.0", "`Plan Rows`: 200");

    assertThat(learned(ran(Plans.node("Limit", 5, 100, "", ran(join, 5)), 5)))
        .containsOnlyKeys(Set.of("y"));
  }

  private static Map<Set<String>, Double> learned(String executed) {
    Plan plan = Plan.under(plan(executed).root().withoutActualRows());
    QueryProfile query = Plans.profile(plan, false);
    return ActualRows.of(
        plan(executed).root(),
        new LoopEstimator(query, 1).run(Plans.ROWS.count(plan, query)),
        false);
  }

  private static String ran(String node, int rows) {
    return "{`Actual Loops`: 1, `Actual Rows`: " + rows + ", " + node.substring(1);
  }
}
