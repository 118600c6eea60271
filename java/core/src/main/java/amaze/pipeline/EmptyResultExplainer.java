package amaze.pipeline;

import amaze.advisor.TuningProblem;
import amaze.advisor.WriteLimit;
import amaze.candidate.Candidate;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.search.BenefitThreshold;
import amaze.whatif.ConfigurationDelta;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Says why an advisor has chosen no index.
 *
 * @param limit the budget, as the summary calls it
 */
record EmptyResultExplainer(Pipeline pipeline, boolean cutShort, String limit) {
  private static final String OUT_OF_TIME = "none was found within the time limit";

  RunSummary explain(PlannedWorkload plans, TuningProblem problem) {
    AdvisorChoice advisor = pipeline.advisor();
    List<Table> tables = plans.workload().tables();
    if (tables.isEmpty()) {
      return RunSummary.of(plans, "no index is advised");
    }
    if (tables.stream().noneMatch(pipeline.scope().tables())) {
      return RunSummary.noIndex(
          "the option tables or skip_tables excludes every table of the workload");
    }
    if (problem.limits().maxIndexes() == 0) {
      return RunSummary.noIndex("max_indexes is 0");
    }
    if (advisor.isBaseline()) {
      String none = " found none that lowers the planner's cost enough and fits " + limit;
      return RunSummary.noIndex(cutShort ? OUT_OF_TIME : advisor.name() + none);
    }
    List<Bytes> useful = new ArrayList<>();
    boolean slowsWrites = false;
    boolean overWriteLimit = false;
    for (Candidate candidate : problem.candidates()) {
      ConfigurationDelta effect = problem.whatIf().marginal(candidate.index(), List.of());
      slowsWrites |= effect.maintenance() > 0 && effect.net() <= 0;
      if (BenefitThreshold.objection(candidate.index(), effect, problem).isEmpty()) {
        if (problem.keepsWriteLimit(List.of(candidate.index()))) {
          useful.add(problem.reserved(candidate.index()));
        } else {
          overWriteLimit = true;
        }
      }
    }
    if (!useful.isEmpty() && Collections.min(useful).exceeds(problem.limits().budget())) {
      String hint = "The smallest useful one needs about " + Collections.min(useful) + ".";
      return new RunSummary("no useful index fits " + limit, Optional.of(hint));
    }
    if (!useful.isEmpty() && !cutShort) {
      boolean fills = advisor.model().ablation().fill();
      return RunSummary.noIndex(
          fills ? "revision removed every useful one" : "the model has kept none");
    }
    Optional<String> analyze = problem.analyzeHint();
    if (analyze.isPresent()) {
      return new RunSummary(
          "no index is advised, because ANALYZE is what the workload needs", analyze);
    }
    if (overWriteLimit) {
      return RunSummary.noIndex("each useful one would exceed " + WriteLimit.OPTION);
    }
    if (slowsWrites) {
      return RunSummary.noIndex("what would help the reads costs the writes more");
    }
    return RunSummary.noIndex(
        cutShort ? OUT_OF_TIME : "no new index makes any statement much cheaper");
  }
}
