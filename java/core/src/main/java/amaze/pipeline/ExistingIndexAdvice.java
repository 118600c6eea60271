package amaze.pipeline;

import amaze.plan.PlanEstimate;
import amaze.text.Phrases;
import amaze.workload.PlannedStatement;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Function;

/**
 * What a run says of the indexes that exist.
 *
 * @param rows those of amaze.run_existing_indexes, the drops first and in their order
 * @param saving the share of workload time that the drops save, or lose
 * @param plans each statement's plan after all steps of the run
 */
public record ExistingIndexAdvice(
    List<ObjectNode> rows, double saving, Function<PlannedStatement, PlanEstimate> plans) {
  /** Of these drops and the creates of their run, as in "save 12% of workload time". */
  public String effect(List<IndexAdvice> creates) {
    double total = IndexAdvice.saving(creates) + saving;
    return total < 0
        ? "add " + Phrases.percent(-total) + " to workload time"
        : "save " + Phrases.percent(total) + " of workload time";
  }
}
