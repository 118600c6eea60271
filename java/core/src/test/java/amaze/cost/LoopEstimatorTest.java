package amaze.cost;

import static amaze.cost.Plans.execution;
import static amaze.cost.Plans.filtered;
import static amaze.cost.Plans.joinOfTwoRows;
import static amaze.cost.Plans.lookup;
import static amaze.cost.Plans.loop;
import static amaze.cost.Plans.node;
import static amaze.cost.Plans.plan;
import static amaze.cost.Plans.whole;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;

class LoopEstimatorTest {
  @Test
  void anInitPlanRunsAgainForEachValueFromOutside() {
    String init = "`Parent Relationship`: `InitPlan`, `Subplan Name`: `InitPlan 1`";
    for (String filter : List.of("(y.a = x.a)", "(y.a = 1)")) {
      String inner =
          Plans.node(
              "Result",
              1,
              2250,
              "`Parent Relationship`: `Inner`",
              Plans.scan("Seq Scan", "y", 20, 2250, init + ", `Filter`: `" + filter + "`"));
      NodeExecution join =
          Plans.execution(Plans.loop("Inner", Plans.filtered("x", 50, "(x.e = 1)"), inner), 1);

      assertThat(join.inputs().get(1).subplans().get(0).loops())
          .isEqualTo(filter.contains("x.a") ? 50 : 1);
    }
  }

  @Test
  void aSubplanRunsForEachRowThatItTestsAndFillsACorrelatedMaterializeEachTime() {
    for (String filter : List.of("(z.a = x.a)", "(z.a = 1)")) {
      String materialize =
          node(
              "Materialize", 20, 2250, "`Parent Relationship`: `Inner`", filtered("z", 20, filter));
      String subplan =
          node(
              "Nested Loop",
              1,
              9000,
              "`Join Type`: `Inner`, `Parent Relationship`: `SubPlan`, `Subplan Name`: `SubPlan 1`",
              filtered("y", 5, "(y.e = 1)"),
              materialize);
      NodeExecution calls =
          execution(
                  Plans.scan(
                      "Seq Scan", "x", 33_333, 9e8, "`Filter`: `(x.b > (SubPlan 1))`", subplan),
                  1)
              .subplans()
              .get(0);

      assertThat(calls.loops()).isEqualTo(100_000);
      assertThat(calls.inputs().get(1).inputs().get(0).loops())
          .isEqualTo(filter.contains("x.a") ? 100_000 : 1);
    }
  }

  @Test
  void anInnerSideRunsForEachOuterRowAndMoreOftenIfJoinsAreUnderestimated() {
    String plan = loop("Inner", joinOfTwoRows(), lookup("z", "x"));
    assertThat(execution(plan, 1).inputs().get(1).loops()).isCloseTo(2, within(1e-9));
    assertThat(execution(plan, 3).inputs().get(1).loops()).isCloseTo(6, within(1e-9));
  }

  @Test
  void aLimitStopsAScanButNotASort() {
    assertThat(execution(node("Limit", 100, 2, "", whole("x")), 1).inputs().get(0).rowsRead())
        .isCloseTo(100, within(1e-6));
    String sort = node("Sort", 100_000, 5001, "`Startup Cost`: 5000", whole("x"));
    assertThat(
            execution(node("Limit", 100, 5000, "", sort), 1)
                .inputs()
                .get(0)
                .inputs()
                .get(0)
                .rowsRead())
        .isEqualTo(100_000);
  }

  @Test
  void aCteIsEvaluatedAsFarAsItIsRead() {
    String cte =
        Plans.scan(
            "Seq Scan",
            "x",
            100_000,
            2000,
            "`Parent Relationship`: `InitPlan`, `Subplan Name`: `CTE due`");
    String plan =
        node("Limit", 100, 2, "", cte, node("CTE Scan", 100_000, 2000, "`CTE Name`: `due`"));

    assertThat(execution(plan, 1).subplans().get(0).rowsRead()).isCloseTo(100, within(1e-6));
  }

  @Test
  void anIncrementalSortReadsAWholeGroupForItsFirstRow() {
    String plan =
        node(
            "Limit",
            1,
            1100,
            "",
            node("Incremental Sort", 100_000, 3000, "`Startup Cost`: 1100", whole("x")));

    assertThat(execution(plan, 1).inputs().get(0).inputs().get(0).share())
        .isCloseTo(0.55, within(1e-9));
  }

  @Test
  void aSemiJoinStopsAtItsFirstMatch() {
    assertThat(
            execution(loop("Semi", filtered("x", 10, "(x.e = 1)"), lookup("y", "x")), 1)
                .inputs()
                .get(1)
                .share())
        .isCloseTo(1 / 21.0, within(1e-9));
  }
}
