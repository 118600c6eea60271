package amaze.agent;

import static java.util.stream.Collectors.joining;

import amaze.candidate.Candidate;
import amaze.index.Index;
import amaze.llm.ChatModel;
import amaze.llm.Prompt;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The agents that add indexes, the best first. An index replaces those that it makes needless. */
enum IndexAgent implements Action<List<Candidate>> {
  /** Indexes on one column. */
  SELECTION,
  /** Indexes on several columns. */
  COMBINATION,
  /** The paper's ablation of the loop: one question for both. */
  ONE_CALL;

  static IndexAgent of(Candidate candidate) {
    return candidate.isSingleColumn() ? SELECTION : COMBINATION;
  }

  boolean chooses(Candidate candidate) {
    return this == ONE_CALL || this == of(candidate);
  }

  @Override
  public String role() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  @Override
  public boolean isPossible(AgentState state) {
    return state.hasOffer(this);
  }

  @Override
  public boolean isDue(AgentState state) {
    return !planned(state).isEmpty();
  }

  @Override
  public String prospect(AgentState state, PromptBuilder prompts) {
    List<Index> planned = planned(state).stream().map(Candidate::index).toList();
    if (planned.isEmpty()) {
      return ": none of the best set is left";
    }
    List<Index> after = Stream.concat(state.chosen().stream(), planned.stream()).toList();
    return (": " + planned.size() + " of the best set are left, which take ")
        + (state.problem().reserved(planned) + " and save ")
        + prompts.share(state.problem().whatIf().effect(state.chosen(), after));
  }

  /**
   * By itself it adds one index at a time, so that the history shows each. A model that plans can
   * call on an agent that has no part left in the best configuration.
   */
  @Override
  public List<Candidate> decide(AgentState state, boolean forModel) {
    List<Candidate> planned = planned(state);
    return planned.isEmpty()
        ? List.of(state.offers(this).get(0).candidate())
        : planned.subList(0, forModel ? planned.size() : 1);
  }

  @Override
  public Prompt prompt(AgentState state, PromptBuilder prompts, int room) {
    PromptBuilder.Draft draft = prompts.draft(this, state, room, true);
    if (!state.chosen().isEmpty()) {
      draft.text().list("Chosen", state.chosen(), prompts::definition, 0.3, 0);
    }
    List<Candidate> listed =
        prompts.ablation().rawWorkload()
            ? draft.list("Offers (id|index)", state.unranked(this), each -> each, prompts::line)
            : draft.list(
                "Offers (id|index|size|share of all time saved on top of the chosen|notes)",
                state.offers(this),
                CandidateAddition::candidate,
                offer ->
                    prompts.line(offer.candidate(), offer.effect()) + "|" + notes(offer, state));
    return draft.choiceOf(listed, "indexes", false, listed.size());
  }

  @Override
  public List<Candidate> read(JsonNode reply, AgentState state) {
    List<Candidate> chosen = Replies.candidates(reply.path("indexes"), state);
    if (chosen.isEmpty()) {
      throw ChatModel.nonsense("it chose no index");
    }
    return chosen;
  }

  /** Each index faces the guards on top of those before it. An answer fails only if none passes. */
  @Override
  public Outcome apply(List<Candidate> wanted, AgentState state) {
    List<String> added = new ArrayList<>();
    List<String> refusals = new ArrayList<>();
    for (Candidate candidate : wanted) {
      try {
        String displaced =
            state.add(this, candidate).stream().map(Index::definition).collect(joining(" and "));
        added.add(
            ("added " + candidate)
                + (candidate.isSingleColumn() ? "" : " by rule " + candidate.origin())
                + (displaced.isEmpty() ? "" : ", in place of " + displaced));
      } catch (AmazeException refusal) {
        if (!refusal.is(SqlState.MODEL_NONSENSE)) {
          throw refusal;
        }
        refusals.add(refusal.message());
      }
    }
    if (added.isEmpty()) {
      throw ChatModel.nonsense(refusals.get(0));
    }
    return new Outcome(
        String.join("; ", added),
        refusals.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", refusals)));
  }

  private List<Candidate> planned(AgentState state) {
    return state.stillToAdd().stream().filter(this::chooses).toList();
  }

  private static String notes(CandidateAddition offer, AgentState state) {
    long replaced =
        state.chosen().stream().filter(index -> !offer.result().contains(index)).count();
    return ((state.isInBest(offer.candidate().index()) ? "best" : "")
            + (replaced == 0 ? "" : " replaces " + replaced))
        .strip();
  }
}
