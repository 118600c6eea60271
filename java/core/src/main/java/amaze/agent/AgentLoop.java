package amaze.agent;

import static java.util.stream.Collectors.joining;

import amaze.agent.Consultation.Answer;
import amaze.candidate.Candidate;
import amaze.host.Deadline;
import amaze.index.Index;
import amaze.llm.ChatModel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Algorithm 1 of the AMAZe paper (Li et al.): plan, act, reflect, until the plan is to stop. */
final class AgentLoop {
  private static final Duration OVERTIME = Duration.ofMillis(500);

  private final Board board;
  private final Consultation agents;

  AgentLoop(Board board, Consultation agents) {
    this.board = board;
    this.agents = agents;
  }

  void run(int maxSteps) {
    // Past the deadline the loop goes on with the plans that it has, but only for a moment.
    Deadline overtime =
        Deadline.after(
            Collections.max(List.of(Duration.ZERO, board.problem().deadline().remaining()))
                .plus(OVERTIME));
    List<Turn> turns = new ArrayList<>();
    Suggestion suggestion = Suggestion.NONE;
    while (turns.size() < maxSteps && !overtime.passed()) {
      board.problem().events().progress("choosing indexes", agents.nextTurn(), 0);
      List<Index> before = board.chosen();
      int failuresBefore = agents.failures();

      Action action = plan(suggestion);
      switch (action) {
        case SELECTION ->
            agents.ask("selection", mind -> add(action, mind.selection().select(board)));
        case COMBINATION ->
            agents.ask("combination", mind -> add(action, mind.combination().combine(board)));
        case REVISION -> agents.ask("revision", mind -> remove(mind.revision().revise(board)));
        case STOP -> {
          return;
        }
      }
      turns.add(
          new Turn(action, !board.chosen().equals(before), agents.failures() > failuresBefore));
      suggestion = reflect(turns);
    }
  }

  private Action plan(Suggestion suggestion) {
    return agents.ask(
        "planning",
        mind -> {
          Action action = mind.planning().plan(board, suggestion);
          if (!board.isPossible(action)) {
            throw ChatModel.nonsense(
                "it chose " + action.label() + ", which has nothing left to do");
          }
          return new Answer<>(action, action.label());
        });
  }

  private Answer<Candidate> add(Action action, Candidate candidate) {
    List<Index> displaced = board.add(action, candidate);
    return new Answer<>(
        candidate,
        "added "
            + candidate
            + (candidate.isSingleColumn() ? "" : " by rule " + candidate.origin())
            + (displaced.isEmpty() ? "" : ", in place of " + list(displaced.stream())));
  }

  private Answer<List<Candidate>> remove(List<Candidate> unwanted) {
    board.remove(unwanted);
    return new Answer<>(
        unwanted,
        unwanted.isEmpty()
            ? "kept every index"
            : "removed " + list(unwanted.stream().map(Candidate::index)));
  }

  private Suggestion reflect(List<Turn> turns) {
    return agents.ask(
        "reflection",
        mind -> {
          Suggestion suggestion = mind.reflection().reflect(board, turns);
          return new Answer<>(suggestion, suggestion.describe());
        });
  }

  private static String list(Stream<Index> indexes) {
    return indexes.map(Index::definition).collect(joining(" and "));
  }
}
