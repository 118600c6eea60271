package amaze.pipeline;

import amaze.advisor.Advisor;
import amaze.catalog.Bytes;
import java.util.List;
import java.util.Optional;

/**
 * The answer of a run.
 *
 * @param budget none for amaze_evaluate
 * @param advice the indexes that the workload was planned with, and how they were found
 * @param existing none for a run that only adds indexes
 */
public record Recommendation(
    PlannedWorkload plans,
    Optional<Bytes> budget,
    Advisor.Advice advice,
    List<IndexAdvice> rows,
    RunSummary summary,
    Optional<ExistingIndexAdvice> existing) {

  public Recommendation(
      PlannedWorkload plans,
      Optional<Bytes> budget,
      Advisor.Advice advice,
      List<IndexAdvice> rows,
      RunSummary summary) {
    this(plans, budget, advice, rows, summary, Optional.empty());
  }

  public Recommendation with(RunSummary other) {
    return new Recommendation(plans, budget, advice, rows, other, existing);
  }
}
