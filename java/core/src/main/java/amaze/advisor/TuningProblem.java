package amaze.advisor;

import amaze.candidate.Candidate;
import amaze.catalog.Bytes;
import amaze.index.Index;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.whatif.WhatIf;
import amaze.whatif.size.SizeModel;
import amaze.workload.DatabaseContext;
import amaze.workload.Workload;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Everything that an advisor is given.
 *
 * @param cutShort whether the time limit has left out some candidates
 * @param analyzeHint what to run, if candidates were left out because ANALYZE alone is the cure
 */
public record TuningProblem(
    DatabaseContext server,
    WhatIf whatIf,
    SizeModel sizes,
    List<Candidate> candidates,
    boolean cutShort,
    Optional<String> analyzeHint,
    Limits limits,
    Deadline deadline,
    EventListener events) {
  public TuningProblem within(Bytes budget) {
    return with(limits.with(budget));
  }

  public TuningProblem with(Limits other) {
    return new TuningProblem(
        server, whatIf, sizes, candidates, cutShort, analyzeHint, other, deadline, events);
  }

  public TuningProblem with(List<Candidate> others, boolean incomplete) {
    return new TuningProblem(
        server,
        whatIf,
        sizes,
        others,
        cutShort || incomplete,
        analyzeHint,
        limits,
        deadline,
        events);
  }

  public TuningProblem withAnalyzeHint(Optional<String> hint) {
    return new TuningProblem(
        server, whatIf, sizes, candidates, cutShort, hint, limits, deadline, events);
  }

  public TuningProblem until(Deadline other) {
    return new TuningProblem(
        server, whatIf, sizes, candidates, cutShort, analyzeHint, limits, other, events);
  }

  public Workload workload() {
    return whatIf.workload();
  }

  /** What a configuration is expected to take. */
  public Bytes size(Collection<Index> indexes) {
    return indexes.stream()
        .map(index -> sizes.inBudget(index).expected())
        .reduce(Bytes.ZERO, Bytes::plus);
  }

  /** What an index takes from the budget. */
  public Bytes reserved(Index index) {
    return sizes.inBudget(index).atMost();
  }

  public Bytes reserved(Collection<Index> indexes) {
    return indexes.stream().map(this::reserved).reduce(Bytes.ZERO, Bytes::plus);
  }

  public boolean fits(Collection<Index> indexes) {
    return indexes.size() <= limits.maxIndexes()
        && !reserved(indexes).exceeds(limits.budget())
        && keepsWriteLimit(indexes);
  }

  /** Whether an index fits beside those of some others that it does not cover. */
  public boolean fitsBeside(Index index, Collection<Index> others) {
    Stream<Index> staying = others.stream().filter(other -> !index.covers(other));
    return fits(Stream.concat(staying, Stream.of(index)).toList());
  }

  public boolean keepsWriteLimit(Collection<Index> indexes) {
    return limits.writes().allows(indexes, whatIf.maintenance());
  }
}
