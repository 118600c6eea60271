package amaze.plan;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PlanTest {
  @Test
  void countsTheTablesThatALoopReadsAgainAndAgain() {
    Plan plan =
        parse(
            """
            {`Node Type`: `Nested Loop`, `Filter`: `((hashed SubPlan 1) AND (SubPlan 2))`, `Plans`: [
              {`Node Type`: `Seq Scan`, `Parent Relationship`: `Outer`, `Total Cost`: 1},
              {`Node Type`: `Seq Scan`, `Parent Relationship`: `Inner`, `Total Cost`: 20},
              {`Node Type`: `Seq Scan`, `Parent Relationship`: `SubPlan`, `Subplan Name`: `SubPlan 1`, `Total Cost`: 300},
              {`Node Type`: `Seq Scan`, `Parent Relationship`: `SubPlan`, `Subplan Name`: `SubPlan 2`, `Total Cost`: 4000}]}
            """);

    assertThat(plan.rescanCost()).isEqualTo(4020);
  }

  @Test
  void chargesOnlyAFilteredScanForEndingEarly() {
    String limit =
        "{`Node Type`: `Limit`, `Total Cost`: 10, `Plans`: [{`Node Type`: `Index Scan`, `Total Cost`: 1000%s}]}";

    assertThat(parse(limit.formatted(", `Filter`: `(a = 1)`")).earlyExitCost()).isEqualTo(990);
    assertThat(parse(limit.formatted("")).earlyExitCost()).isZero();
  }

  private static Plan parse(String node) {
    return Plan.parse(("[{`Plan`: " + node + "}]").replace('`', '"'));
  }
}
