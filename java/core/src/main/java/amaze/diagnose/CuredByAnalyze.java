package amaze.diagnose;

import amaze.advisor.TuningProblem;
import amaze.candidate.Candidate;
import amaze.index.Index;
import amaze.plan.ScanPredicate;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.text.Phrases;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import amaze.workload.Workload;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The statements of a workload that need ANALYZE and no new index. */
public final class CuredByAnalyze {
  private static final int MOST_STATEMENTS = 100;
  private static final double LEAST_SHARE = 0.001;

  /** Of the time that is left, what it may take. */
  private static final double TIME_SHARE = 0.1;

  private final TuningProblem problem;
  private final Map<PlannedStatement, Finding> cured = new LinkedHashMap<>();

  public CuredByAnalyze(TuningProblem problem) {
    this.problem = problem;
    Deadline deadline = problem.deadline().shareOfRest(TIME_SHARE);
    Workload workload = problem.workload();
    StaleEstimates estimates = new StaleEstimates(problem.server(), workload.tables(), deadline);
    workload.planned().stream()
        .filter(
            each ->
                workload.share(each.milliseconds()) >= LEAST_SHARE && mayBeCured(each, estimates))
        .limit(MOST_STATEMENTS)
        .takeWhile(any -> !deadline.passed())
        .forEach(
            each ->
                AmazeException.attempt(
                        () ->
                            ExpensiveStatement.of(problem.server(), each, Optional.empty())
                                .flatMap(new StaleStatistics()::find))
                    .flatMap(found -> found)
                    .ifPresent(finding -> cured.put(each, finding)));
  }

  /**
   * Gives a notice if there are any, and leaves out each candidate that would mostly serve them.
   */
  public List<Candidate> withoutTheirs(List<Candidate> candidates) {
    if (cured.isEmpty()) {
      return candidates;
    }
    problem
        .events()
        .notice(
            "stale statistics slow down %s with %s of workload time, which ANALYZE alone would cure"
                .formatted(
                    Phrases.statements(PlannedStatement.count(cured.keySet())),
                    Phrases.percent(
                        problem
                            .workload()
                            .share(
                                cured.keySet().stream()
                                    .mapToDouble(PlannedStatement::milliseconds)
                                    .sum()))),
            hint().orElseThrow());
    return candidates.stream().filter(candidate -> !mostlyServesThem(candidate.index())).toList();
  }

  /** What to run, if there are any. */
  public Optional<String> hint() {
    List<String> fixes =
        cured.values().stream().flatMap(finding -> finding.fix().stream()).distinct().toList();
    return fixes.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "No index is advised in place of that. amaze_diagnose() has the evidence. Run: "
                + String.join(" ", fixes));
  }

  private boolean mostlyServesThem(Index index) {
    WhatIf whatIf = problem.whatIf();
    if (Collections.disjoint(whatIf.affectedBy(index), cured.keySet())) {
      return false;
    }
    Map<Boolean, Double> saved =
        whatIf.marginal(index, List.of()).changes().stream()
            .collect(
                Collectors.partitioningBy(
                    change -> cured.containsKey(change.statement()),
                    Collectors.summingDouble(ConfigurationDelta.Change::saved)));
    return saved.getOrDefault(true, 0.0) > Math.max(0, saved.getOrDefault(false, 0.0));
  }

  /**
   * Spares the work for a statement that neither tests an indexed column nor joins a table that has
   * changed.
   */
  private boolean mayBeCured(PlannedStatement statement, StaleEstimates estimates) {
    return statement.predicates().stream()
        .filter(
            test -> test.place() == ScanPredicate.Place.FILTER && test.key().column().isPresent())
        .anyMatch(
            test ->
                (statement.currentPlan().query().widestJoin() > 1
                        && estimates.mayBeStale(test.table()))
                    || problem.server().existingIndexes().of(test.table()).values().stream()
                        .anyMatch(
                            index ->
                                index.dependencies().contains(test.key().column().orElseThrow())));
  }
}
