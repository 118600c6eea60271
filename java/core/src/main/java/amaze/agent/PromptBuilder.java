package amaze.agent;

import amaze.advisor.Limits;
import amaze.advisor.TuningProblem;
import amaze.candidate.Candidate;
import amaze.index.Index;
import amaze.llm.Prompt;
import amaze.llm.PromptRedactor;
import amaze.llm.Schemas;
import amaze.llm.TokenBoundedText;
import amaze.llm.TokenCount;
import amaze.text.Phrases;
import amaze.text.Resources;
import amaze.whatif.ConfigurationDelta;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What the agents' prompts share: the workload, the limits, and how an index is listed. */
final class PromptBuilder {
  /** The share of a prompt's room for the background: the columns, or else the statements. */
  private static final double FOR_COLUMNS = 0.35;

  private static final double FOR_STATEMENTS = 0.6;

  /** The tokens of a schema without its choices, and of each id among them. */
  private static final int FOR_SCHEMA = 150;

  private static final int FOR_ID = 8;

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

  AblationOptions ablation() {
    return ablation;
  }

  /** Starts a prompt of at most so many tokens. */
  Draft draft(Agent<?> agent, AgentState state, int room, boolean withBackground) {
    return new Draft(agent.role(), state, room, withBackground);
  }

  /** One prompt in the making. */
  final class Draft {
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

    TokenBoundedText text() {
      return text;
    }

    /** Lists as many choices as fit, and gives those. */
    <T> List<Candidate> list(
        String title, List<T> items, Function<T, Candidate> candidate, Function<T, String> line) {
      return text.list(title, items, line, 1, FOR_ID).stream().map(candidate).toList();
    }

    /** Asks for some of the listed candidates. */
    Prompt choiceOf(List<Candidate> listed, String member, boolean mayBeEmpty, int most) {
      JsonNode id = Schemas.oneOf(listed.stream().map(Candidate::id).toList());
      return prompt(member, Schemas.listOf(id, mayBeEmpty, most), listed);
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

  String line(Candidate candidate, ConfigurationDelta effect) {
    return line(candidate) + "|" + problem.reserved(candidate.index()) + "|" + share(effect);
  }

  String line(Candidate candidate) {
    return candidate.id() + "|" + definition(candidate.index());
  }

  String definition(Index index) {
    return redactor.sql(index.definition());
  }

  String share(ConfigurationDelta effect) {
    return Phrases.percent(problem.workload().share(effect.net()));
  }
}
