package amaze.agent;

import static java.util.stream.Collectors.joining;

import amaze.advisor.RegressionRisk;
import amaze.candidate.Candidate;
import amaze.index.Index;
import amaze.llm.Prompt;
import amaze.search.BenefitThreshold;
import amaze.search.RevisionHeuristic;
import amaze.search.RiskPolicy;
import amaze.whatif.ConfigurationDelta;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses which indexes to take out again, for good. */
final class RevisionAgent implements Action<List<Candidate>> {
  /** Removals are for good, so a model gets few at a time. */
  private static final int MOST_REMOVALS = 3;

  /** A chosen index, what it adds to the others, and what speaks against it. */
  private record MarginalBenefit(
      Candidate candidate, ConfigurationDelta effect, Optional<String> objection) {}

  @Override
  public String role() {
    return "revision";
  }

  /** Revising the same configuration twice is how a model goes round in circles. */
  @Override
  public boolean isPossible(AgentState state) {
    return !state.chosen().isEmpty() && !state.wasJustRevised();
  }

  @Override
  public boolean isDue(AgentState state) {
    return isPossible(state) && !decide(state, false).isEmpty();
  }

  @Override
  public String prospect(AgentState state, PromptBuilder prompts) {
    RiskPolicy risk = new RiskPolicy(state.problem().whatIf());
    long doubtful =
        weakestFirst(state.chosen(), state)
            .filter(
                each ->
                    each.objection().isPresent()
                        || risk.isDoubtful(each.candidate().index(), each.effect()))
            .count();
    return prompts.ablation().indicator() ? ": " + doubtful + " doubtful" : "";
  }

  /**
   * One at a time: two indexes that can stand in for each other both look needless. The search has
   * judged its own indexes together, so only the others are in question.
   */
  @Override
  public List<Candidate> decide(AgentState state, boolean forModel) {
    return weakestFirst(state.chosenOutsideBest(), state)
        .filter(each -> each.objection().isPresent())
        .limit(1)
        .map(MarginalBenefit::candidate)
        .toList();
  }

  @Override
  public Prompt prompt(AgentState state, PromptBuilder prompts, int room) {
    PromptBuilder.Draft draft = prompts.draft(this, state, room, true);
    boolean raw = prompts.ablation().rawWorkload();
    List<Candidate> listed =
        draft.list(
            raw
                ? "Chosen (id|index|notes)"
                : "Chosen (id|index|size|share of all time saved on top of the others|notes)",
            weakestFirst(state.chosen(), state).toList(),
            MarginalBenefit::candidate,
            each ->
                (raw
                        ? prompts.line(each.candidate())
                        : prompts.line(each.candidate(), each.effect()))
                    + "|"
                    + (prompts.ablation().indicator() ? doubts(each, state) : ""));
    return draft.choiceOf(listed, "remove", true, Math.min(MOST_REMOVALS, listed.size()));
  }

  @Override
  public List<Candidate> read(JsonNode reply, AgentState state) {
    return Replies.candidates(reply.path("remove"), state);
  }

  @Override
  public Outcome apply(List<Candidate> unwanted, AgentState state) {
    state.remove(unwanted);
    return new Outcome(
        unwanted.isEmpty()
            ? "kept every index"
            : unwanted.stream().map(Candidate::toString).collect(joining(" and ", "removed ", "")));
  }

  private static Stream<MarginalBenefit> weakestFirst(List<Index> indexes, AgentState state) {
    return indexes.stream()
        .map(
            index -> {
              ConfigurationDelta effect = state.problem().whatIf().marginal(index, state.chosen());
              return new MarginalBenefit(
                  state.candidate(index),
                  effect,
                  BenefitThreshold.objection(index, effect, state.problem()));
            })
        .sorted(Comparator.comparingDouble(each -> each.effect().net()));
  }

  private static String doubts(MarginalBenefit benefit, AgentState state) {
    Index index = benefit.candidate().index();
    return Stream.of(
            RevisionHeuristic.about(index, benefit.effect()).stream()
                .map(RevisionHeuristic::describe),
            RegressionRisk.of(index, benefit.effect(), state.problem().whatIf()).stream()
                .map(RegressionRisk::describe),
            benefit.objection().stream())
        .flatMap(notes -> notes)
        .collect(joining(", "));
  }
}
