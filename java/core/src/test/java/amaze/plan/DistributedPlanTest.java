package amaze.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;

class DistributedPlanTest {
  @Test
  void aTaskTakesThePlaceOfItsCustomScan() {
    Plan plan =
        join(
            """
            {"Node Type": "Sort", "Total Cost": 9000, "Plan Rows": 100000, "Plans": [%s]}"""
                .formatted(scan(8, task("orders", 40), "")));

    assertThat(plan.nodes()).extracting(PlanNode::typeName).containsExactly("Sort", "Seq Scan");
    assertThat(plan.tasks()).isEqualTo(8);
    assertThat(plan.cost()).isEqualTo(40);
    assertThat(plan.rows()).isEqualTo(8 * 5);
  }

  @Test
  void aSubplanRunsFirstAndAddsItsCost() {
    String subplan = "{\"PlannedStmt\": [{\"Plan\": " + scan(4, task("shops", 10), "") + "}]}";
    Plan plan = join(scan(1, task("orders", 40), subplan));

    assertThat(plan.nodes()).extracting(PlanNode::isSubplan).containsExactly(false, true);
    assertThat(plan.cost()).isEqualTo(50);
    assertThat(plan.tasks()).isEqualTo(4);
  }

  @Test
  void aJobWithoutATaskToShowIsRefused() {
    assertThatThrownBy(() -> join(scan(12, "", ""))).hasMessageContaining("repartitions");
    assertThatThrownBy(() -> join(scan(0, "", ""))).hasMessageContaining("reads no shard");
  }

  @Test
  void aLocalPlanIsNotDistributedWhateverItsNames() {
    Plan plan = join("{\"Node Type\": \"Seq Scan\", \"Relation Name\": \"Distributed Query\"}");

    assertThat(plan.isDistributed()).isFalse();
  }

  private static Plan join(String root) {
    return DistributedPlan.of(
        "[{\"Plan\": " + root + "}]",
        (task, count) ->
            new DistributedPlan.TaskPlan((ObjectNode) task.at("/Remote Plan/0/0/Plan"), count));
  }

  private static String scan(int count, String task, String subplan) {
    return """
        {"Node Type": "Custom Scan", "Parent Relationship": "Outer", "Custom Plan Provider": "Citus Adaptive",
         "Total Cost": 0, "Plan Rows": 100000,
         "Distributed Query": {"Subplans": [%s], "Job": {"Task Count": %d, "Tasks": [%s]}}}"""
        .formatted(subplan, count, task);
  }

  private static String task(String table, int cost) {
    return """
        {"Remote Plan": [[{"Plan": {"Node Type": "Seq Scan", "Relation Name": "%s", "Total Cost": %d, "Plan Rows": 5}}]]}"""
        .formatted(table, cost);
  }
}
