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

  @Test
  void readsWhatExplainAnalyzeMeasured() {
    PlanNode join =
        parse(
                """
            {`Node Type`: `Hash Join`, `Join Type`: `Right Anti`, `Inner Unique`: true, `Plan Width`: 8,
             `Actual Rows`: 2.5, `Actual Loops`: 4, `Actual Total Time`: 1.5, `Rows Removed by Join Filter`: 7,
             `Workers`: [{`Actual Rows`: 99}], `Plans`: [
              {`Node Type`: `Memoize`, `Parent Relationship`: `Inner`, `Cache Key`: `t.a, f(t.b, 1)`}]}
            """)
            .root();

    assertThat(join.type()).isEqualTo(NodeType.HASH_JOIN);
    assertThat(join.joinType()).isEqualTo(JoinType.RIGHT_ANTI);
    assertThat(join.operator().innerUnique()).isTrue();
    assertThat(join.estimate().width()).isEqualTo(8);
    assertThat(join.actual()).contains(new PlanNode.Actual(2.5, 4, 0, 1.5, 0, 7, 0));
    assertThat(join.children().get(0).actual()).isEmpty();
    assertThat(join.children().get(0).expressions(Clause.CACHE_KEY))
        .hasToString("[t.a, f(t.b, 1)]")
        .hasSize(2);
  }

  @Test
  void toleratesTheValuesOfNewerServers() {
    PlanNode node =
        parse("{`Node Type`: `Graph Join`, `Join Type`: `Lateral`, `Parent Relationship`: `child`}")
            .root();

    assertThat(node.type()).isEqualTo(NodeType.OTHER);
    assertThat(node.typeName()).isEqualTo("Graph Join");
    assertThat(node.isJoin()).isTrue();
    assertThat(node.relationship()).isEqualTo(PlanNode.Relationship.OTHER);
  }

  private static Plan parse(String node) {
    return Plan.parse(("[{`Plan`: " + node + "}]").replace('`', '"'));
  }
}
