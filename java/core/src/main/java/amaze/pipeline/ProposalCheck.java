package amaze.pipeline;

import amaze.advisor.TuningProblem;
import amaze.agent.AgentAdvisor;
import amaze.candidate.BuildCheck;
import amaze.candidate.Candidate;
import amaze.candidate.IndexWidthLimit;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.index.hazard.Hazard;
import amaze.llm.ChatModel;
import amaze.workload.DatabaseContext;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes an index that a model has proposed through the checks of the stage candidates. */
record ProposalCheck(CandidateScope scope, IndexWidthLimit width)
    implements AgentAdvisor.Admission {
  @Override
  public void check(Index index, TuningProblem problem) {
    DatabaseContext server = problem.server();
    Table table = index.table();
    require(
        table.readable() && scope.tables().test(table), "its table may get no index in this run");
    require(
        index.keys().size() <= width.keys() && index.stored().count() <= width.columns(),
        "an index may have %d keys and %d columns".formatted(width.keys(), width.columns()));
    require(!server.existingIndexes().cover(index), "an existing index covers it");
    require(
        scope.blocklist().against(index).isEmpty()
            && scope.blocklist().rejectedLike(index).isEmpty(),
        "one like it was built, and did not help");
    require(problem.analyzeHint().isEmpty(), "the statistics are stale");
    // The candidates of a tuning run have no hazard, so then neither has a proposal.
    Set<List<Object>> accepted =
        problem.candidates().stream()
            .map(Candidate::index)
            .flatMap(other -> hazards(other, server))
            .collect(Collectors.toSet());
    require(
        hazards(index, server).allMatch(accepted::contains)
            && new BuildCheck(server, problem.whatIf().selectivity()).passes(index),
        "it has a hazard, such as a column that can be too long for an index entry");
    problem.sizes().prepare(List.of(index), problem.events());
    require(problem.sizes().hasSized(index), "there was no time to size it");
    if (problem.workload().isByFamily()) {
      problem.whatIf().saving(List.of(index));
      scope.familiesOf(problem.with(List.of(new Candidate("", index, "")), false)).weigh();
    }
  }

  /**
   * Each kind with each of its columns. One that can only hold up a migration counts by its kind.
   */
  private static Stream<List<Object>> hazards(Index index, DatabaseContext server) {
    return server.hazards().unapproved(index).stream()
        .flatMap(
            hazard ->
                hazard.kind() == Hazard.Cause.TYPE_CHANGE
                    ? Stream.of(List.of(hazard.kind()))
                    : Stream.concat(Stream.of(""), hazard.columns().stream())
                        .map(column -> List.of(hazard.kind(), index.table(), column)));
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw ChatModel.nonsense(otherwise);
    }
  }
}
