package amaze.pipeline;

import amaze.advisor.Advisor;
import amaze.advisor.TuningProblem;
import amaze.candidate.Candidate;
import amaze.catalog.Bytes;
import amaze.diagnose.IndexObstacles;
import amaze.diagnose.IndexOffer;
import amaze.index.Index;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The answer of a run.
 *
 * @param budget none for amaze_evaluate
 * @param advice the indexes that the workload was planned with, and how they were found
 * @param candidates those that its indexes were chosen from
 * @param existing none for a run that only adds indexes
 */
public record Recommendation(
    PlannedWorkload plans,
    Optional<Bytes> budget,
    Advisor.Advice advice,
    List<IndexAdvice> rows,
    RunSummary summary,
    List<Index> candidates,
    Optional<ExistingIndexAdvice> existing) {

  public Recommendation(
      PlannedWorkload plans,
      Optional<Bytes> budget,
      Advisor.Advice advice,
      List<IndexAdvice> rows,
      RunSummary summary) {
    this(plans, budget, advice, rows, summary, List.of(), Optional.empty());
  }

  public Recommendation with(RunSummary other) {
    return new Recommendation(plans, budget, advice, rows, other, candidates, existing);
  }

  /** With the candidates of this problem. */
  public Recommendation among(TuningProblem problem) {
    return new Recommendation(
        plans,
        budget,
        advice,
        rows,
        summary,
        problem.candidates().stream().map(Candidate::index).toList(),
        existing);
  }

  /** Its indexes, as a diagnosis needs them. */
  public IndexOffer offer(IndexObstacles obstacles) {
    return new IndexOffer(
        plans.whatIf(),
        rows.stream()
            .collect(
                Collectors.groupingBy(
                    IndexAdvice::planned,
                    LinkedHashMap::new,
                    Collectors.mapping(IndexAdvice::statement, Collectors.toList()))),
        candidates,
        obstacles);
  }
}
