package amaze.agent;

import amaze.advisor.Limits;
import amaze.advisor.RegressionRisk;
import amaze.advisor.TuningProblem;
import amaze.candidate.Candidate;
import amaze.index.Index;
import amaze.llm.Prompt;
import amaze.llm.PromptRedactor;
import amaze.llm.Schemas;
import amaze.llm.TokenBoundedText;
import amaze.llm.TokenCount;
import amaze.search.RevisionHeuristic;
import amaze.text.Phrases;
import amaze.text.Resources;
import amaze.whatif.ConfigurationDelta;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes each agent's prompt from the board, within a number of tokens. */
final class PromptBuilder {
  /** The share of a prompt's room for the background: the columns, or else the statements. */
  private static final double FOR_COLUMNS = 0.35;

  private static final double FOR_STATEMENTS = 0.6;

  /** The tokens of a schema without its choices, and of each id among them. */
  private static final int FOR_SCHEMA = 150;

  private static final int FOR_ID = 8;

  /** Removals are for good, so a model gets few at a time. */
  private static final int MOST_REMOVALS = 3;

  private static final int STEPS_RECALLED = 5;

  private final TuningProblem problem;
  private final PromptRedactor redactor;
  private final AblationOptions ablation;
  private final WorkloadSummaryPrompt summary;
  private boolean toldOfCut;

  PromptBuilder(TuningProblem problem, PromptRedactor redactor, AblationOptions ablation) {
    this.problem = problem;
    this.redactor = redactor;
    this.ablation = ablation;
    this.summary = new WorkloadSummaryPrompt(problem, redactor);
  }

  Prompt planning(AgentState state, Suggestion suggestion, int room) {
    Draft draft = new Draft("planning", state, room, false);
    List<Action> possible = Stream.of(Action.values()).filter(state::isPossible).toList();
    if (suggestion != Suggestion.NONE) {
      draft.text.line("Suggestion: " + suggestion.advice() + ".");
    }
    draft.text.list(
        "Actions on offer", possible, action -> action.label() + prospect(state, action), 1, 0);
    return draft.prompt(
        "action", Schemas.oneOf(possible.stream().map(Action::label).toList()), List.of());
  }

  /** For the selection agent, the combination agent, or the one call that stands for both. */
  Prompt choice(String agent, AgentState state, List<Action> actions, int room) {
    Draft draft = new Draft(agent, state, room, true);
    if (!state.chosen().isEmpty()) {
      draft.text.list("Chosen", state.chosen(), index -> redactor.sql(index.definition()), 0.3, 0);
    }
    List<Candidate> listed =
        ablation.rawWorkload()
            ? draft.text.list("Offers (id|index)", state.unranked(actions), this::line, 1, FOR_ID)
            : draft
                .text
                .list(
                    "Offers (id|index|size|share of all time saved on top of the chosen|notes)",
                    state.menu(actions),
                    move -> line(state, move),
                    1,
                    FOR_ID)
                .stream()
                .map(CandidateAddition::candidate)
                .toList();
    return draft.prompt("indexes", Schemas.listOf(ids(listed), false, listed.size()), listed);
  }

  /** The doubtful and the weak come first, in case not all fit. */
  Prompt revision(AgentState state, int room) {
    Draft draft = new Draft("revision", state, room, true);
    List<AgentState.MarginalBenefit> standings =
        state.chosen().stream()
            .map(state::standing)
            .sorted(Comparator.comparingDouble(standing -> standing.effect().net()))
            .toList();
    List<Candidate> listed =
        draft
            .text
            .list(
                ablation.rawWorkload()
                    ? "Chosen (id|index|notes)"
                    : "Chosen (id|index|size|share of all time saved on top of the others|notes)",
                standings,
                standing ->
                    (ablation.rawWorkload()
                            ? line(standing.candidate())
                            : line(standing.candidate(), standing.effect()))
                        + "|"
                        + String.join(", ", doubts(standing)),
                1,
                FOR_ID)
            .stream()
            .map(AgentState.MarginalBenefit::candidate)
            .toList();
    return draft.prompt(
        "remove",
        Schemas.listOf(ids(listed), true, Math.min(MOST_REMOVALS, listed.size())),
        listed);
  }

  Prompt reflection(AgentState state, List<LoopIteration> turns, int room) {
    Draft draft = new Draft("reflection", state, room, false);
    draft.text.list(
        "Last steps",
        turns.subList(Math.max(0, turns.size() - STEPS_RECALLED), turns.size()),
        turn ->
            turn.action().label()
                + (turn.changed() ? "" : ", changed nothing")
                + (turn.corrected() ? ", had an invalid answer" : ""),
        1,
        0);
    draft.text.line(
        state.stillToAdd().isEmpty() ? "No useful index remains." : "Useful indexes remain.");
    return draft.prompt(
        "suggestion",
        Schemas.oneOf(Stream.of(Suggestion.values()).map(Suggestion::name).toList()),
        List.of());
  }

  /** One prompt in the making. */
  private final class Draft {
    private final String agent;
    private final String instructions = Resources.text(PromptBuilder.class, "team.txt").strip();
    private final TokenBoundedText stable;
    private final TokenBoundedText text;

    Draft(String agent, AgentState state, int room, boolean withBackground) {
      this.agent = agent;
      stable =
          new TokenBoundedText(
              (int) (room * (ablation.rawWorkload() ? FOR_STATEMENTS : FOR_COLUMNS)));
      if (withBackground && ablation.rawWorkload()) {
        summary.writeStatements(stable);
      } else if (withBackground) {
        summary.writeColumns(stable);
      }
      Limits limits = problem.limits();
      text =
          new TokenBoundedText(
                  room - FOR_SCHEMA - TokenCount.of(instructions) - TokenCount.of(stable.text()))
              .line(Resources.text(PromptBuilder.class, agent + ".txt"))
              .line(
                  ("Budget: " + limits.budget() + ", of which ")
                      + (limits.budget().minus(problem.reserved(state.chosen())) + " is free. ")
                      + ("Indexes chosen: " + state.chosen().size())
                      + (limits.maxIndexes() == Integer.MAX_VALUE
                          ? "."
                          : " of at most " + limits.maxIndexes() + "."));
    }

    Prompt prompt(String member, JsonNode type, List<Candidate> listed) {
      if ((stable.isCut() || text.isCut()) && !toldOfCut) {
        toldOfCut = true;
        problem
            .events()
            .notice(
                "to fit the model's context, its prompts leave out the least useful part of some lists",
                "amaze_prompts() shows them. Raise amaze.llm_context if the model has a larger one.");
      }
      Map<String, String> legend = new LinkedHashMap<>();
      listed.forEach(candidate -> legend.put(candidate.id(), candidate.toString()));
      String opening = stable.text().isEmpty() ? "" : stable.text().strip() + "\n\n";
      return new Prompt(
          agent, instructions, opening, text.text().strip(), Schemas.reply(member, type), legend);
    }
  }

  /** What the planning agent can expect of an action. */
  private String prospect(AgentState state, Action action) {
    if (action == Action.STOP || ablation.rawWorkload()) {
      return "";
    }
    if (action == Action.REVISION) {
      long doubted =
          state.chosen().stream()
              .map(state::standing)
              .filter(AgentState.MarginalBenefit::isDoubtful)
              .count();
      return ablation.indicator() ? ": " + doubted + " doubtful" : "";
    }
    List<Index> planned =
        state.stillToAdd().stream()
            .filter(each -> AgentState.actionFor(each) == action)
            .map(Candidate::index)
            .toList();
    if (planned.isEmpty()) {
      return ": none of the best set is left";
    }
    List<Index> after = Stream.concat(state.chosen().stream(), planned.stream()).toList();
    return (": "
            + planned.size()
            + " of the best set are left, which take "
            + problem.reserved(planned))
        + (" and save " + share(problem.whatIf().effect(state.chosen(), after)));
  }

  private List<String> doubts(AgentState.MarginalBenefit standing) {
    return ablation.indicator()
        ? Stream.of(
                standing.experience().stream().map(RevisionHeuristic::describe),
                RegressionRisk.of(standing.candidate().index(), standing.effect(), problem.whatIf())
                    .map(RegressionRisk::describe)
                    .stream(),
                standing.objection().stream())
            .flatMap(notes -> notes)
            .toList()
        : List.of();
  }

  private String line(AgentState state, CandidateAddition move) {
    long replaced = state.chosen().stream().filter(index -> !move.result().contains(index)).count();
    return line(move.candidate(), move.effect())
        + "|"
        + ((state.isOnCourse(move.candidate().index()) ? "best" : "")
                + (replaced == 0 ? "" : " replaces " + replaced))
            .strip();
  }

  private String line(Candidate candidate, ConfigurationDelta effect) {
    return line(candidate) + "|" + problem.reserved(candidate.index()) + "|" + share(effect);
  }

  private String line(Candidate candidate) {
    return candidate.id() + "|" + redactor.sql(candidate.toString());
  }

  private String share(ConfigurationDelta effect) {
    return Phrases.percent(problem.workload().share(effect.net()));
  }

  private static JsonNode ids(List<Candidate> candidates) {
    return Schemas.oneOf(candidates.stream().map(Candidate::id).toList());
  }
}
