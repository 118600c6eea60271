package amaze.agent;

import static java.util.stream.Collectors.joining;

import amaze.advisor.Limits;
import amaze.advisor.RegressionRisk;
import amaze.index.Index;
import amaze.llm.Prompt;
import amaze.llm.Schemas;
import amaze.llm.TokenBoundedText;
import amaze.llm.TokenCount;
import amaze.search.RevisionHeuristic;
import amaze.text.Phrases;
import amaze.text.Resources;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.WhatIf;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the agents' prompts share: the workload, the limits, and how indexes are listed. */
final class PromptBuilder {
  /** The share of a prompt's room for the background: the columns alone, or statements too. */
  private static final double FOR_COLUMNS = 0.35;

  private static final double FOR_STATEMENTS = 0.6;

  /** The tokens of a schema without its choices, and of each id among them. */
  private static final int FOR_SCHEMA = 200;

  private static final int FOR_ID = 8;

  /**
   * The input tokens of a run of ten steps, as {@link TokenCount} counts them: for each table, at
   * least and at most. That keeps within Table 5 of the paper, which grows with the schema too.
   */
  private static final int FOR_TABLE = 2200;

  private static final int FEWEST_TABLES = 8;
  private static final int MOST_TABLES = 44;
  private static final int USUAL_STEPS = 10;

  /** Of such a run's tokens, what one prompt may take, and the two that follow a step. */
  private static final double FOR_PROMPT = 0.42;

  private static final int FOR_REFLECTION = 500;

  private static final int STEPS_RECALLED = 3;

  private final AgentState state;
  private final WhatIf whatIf;
  private final WorkloadSummaryPrompt summary;
  private final StatementsPrompt statements;
  private final int allowance;
  private boolean toldOfCut;

  PromptBuilder(AgentState state) {
    this.state = state;
    this.whatIf = state.problem().whatIf();
    this.summary = new WorkloadSummaryPrompt(state.problem(), state.redactor());
    this.statements = new StatementsPrompt(state);
    this.allowance =
        FOR_TABLE
            * Math.max(FEWEST_TABLES, Math.min(MOST_TABLES, whatIf.workload().tables().size()));
  }

  /** Whether a run that has used these tokens may take a further step of so many. */
  boolean allows(int used, int step) {
    int steps = Math.max(USUAL_STEPS, state.problem().limits().maxSteps());
    return state.ablation().paper()
        || used + FOR_REFLECTION + step <= allowance / USUAL_STEPS * steps;
  }

  /** Starts a prompt of at most so many tokens. */
  Draft draft(Agent<?> agent, int room) {
    return new Draft(agent, room);
  }

  /** One prompt in the making. */
  final class Draft {
    private final String agent;
    private final String instructions = Resources.text(PromptBuilder.class, "team.txt").strip();
    private final TokenBoundedText stable;
    private final TokenBoundedText text;
    private final Map<String, String> legend = new LinkedHashMap<>();
    private final boolean paper = state.ablation().paper();
    private final boolean raw = state.ablation().rawWorkload();
    private final boolean isBoundByContext;

    Draft(Agent<?> asked, int context) {
      int room = paper ? context : Math.min(context, (int) (FOR_PROMPT * allowance));
      isBoundByContext = room == context;
      agent = asked.role();
      stable = new TokenBoundedText((int) (room * (paper && !raw ? FOR_COLUMNS : FOR_STATEMENTS)));
      if (asked instanceof IndexAgent && raw) {
        summary.writeStatements(stable);
      } else if (asked instanceof IndexAgent) {
        summary.writeColumns(stable, paper ? 1 : 0.22);
        if (!paper) {
          statements.writePlans(stable);
        }
      }
      text =
          new TokenBoundedText(
              room - FOR_SCHEMA - TokenCount.of(instructions) - TokenCount.of(stable.text()));
      line(Resources.text(PromptBuilder.class, agent + ".txt").strip());
      if (asked instanceof IndexAgent && asked != IndexAgent.REVISION) {
        line(Resources.text(PromptBuilder.class, paper ? "choosing.txt" : "proposing.txt").strip());
      }
      Limits limits = state.problem().limits();
      line(
          ("\nBudget: " + limits.budget() + ", of which ")
              + (limits.budget().minus(state.problem().reserved(state.chosen())) + " is free. ")
              + ("Indexes chosen: " + state.chosen().size())
              + (limits.maxIndexes() == Integer.MAX_VALUE
                  ? "."
                  : " of at most " + limits.maxIndexes() + "."));
      if (!paper) {
        line(
            "They leave %s of today's time. The set to beat, which a search has found, leaves %s."
                .formatted(state.left(state.chosen()), state.left(state.best())));
      }
      List<String> recent = state.history().stream().limit(STEPS_RECALLED).toList();
      text.list("Steps so far, latest first", recent, each -> Phrases.line(each, 500), 0.3, 0);
    }

    void line(String line) {
      text.line(line);
    }

    /** Lists as many of the chosen indexes as fit, and gives those. */
    List<Index> chosen(boolean forRevision) {
      List<Index> listed =
          list(
              "Chosen, weakest first",
              "share of today's time that it saves on top of the others|notes",
              state.weakestFirst(),
              index -> marginal(index, forRevision),
              forRevision ? 0.7 : 0.45);
      if (!paper) {
        statements.writeResults(text, forRevision ? 1 : 0.5);
      }
      return listed;
    }

    /** The same for offers. Without figures, their order tells nothing. */
    List<Index> offers(List<Index> offers) {
      return list(
          "Offers",
          "share of today's time that it could save on top of the chosen",
          raw ? offers.stream().sorted(Comparator.comparing(Index::definition)).toList() : offers,
          index -> share(state.effect(index).net()),
          paper ? 1 : 0.4);
    }

    void heldBack(List<Index> indexes) {
      list(
          "Held back, because they slow other statements",
          "each statement's share of today's time, with the chosen and with it too",
          indexes,
          index -> statements.changes(state.effect(index)),
          1);
    }

    Prompt prompt(Map<String, JsonNode> members) {
      if ((stable.isCut() || text.isCut()) && isBoundByContext && !toldOfCut) {
        toldOfCut = true;
        state
            .problem()
            .events()
            .notice(
                "to fit the model's context, its prompts leave out the least useful part of some lists",
                "amaze_prompts() shows them. Raise amaze.llm_context if the model has a larger one.");
      }
      String opening = stable.text().isEmpty() ? "" : stable.text().strip() + "\n\n";
      return new Prompt(
          agent, instructions, opening, text.text().strip(), Schemas.reply(members), legend);
    }

    private List<Index> list(
        String title,
        String heading,
        List<Index> indexes,
        Function<Index, String> figures,
        double share) {
      List<Index> listed =
          text.list(
              title + (raw ? " (id|index)" : " (id|index|size|" + heading + ")"),
              indexes,
              index ->
                  (state.id(index) + "|" + state.redactor().sql(index.definition()))
                      + (raw
                          ? ""
                          : "|" + state.problem().reserved(index) + "|" + figures.apply(index)),
              share,
              FOR_ID);
      listed.forEach(index -> legend.put(state.id(index), index.definition()));
      return listed;
    }
  }

  private String marginal(Index index, boolean withDoubts) {
    ConfigurationDelta effect = whatIf.marginal(index, state.chosen());
    Stream<String> doubts =
        Stream.concat(
            RevisionHeuristic.about(index, effect).stream().map(RevisionHeuristic::describe),
            RegressionRisk.of(index, effect, whatIf).stream().map(RegressionRisk::describe));
    return share(effect.net())
        + (withDoubts && state.ablation().indicator()
            ? doubts.collect(joining(", ", "|", ""))
            : "");
  }

  private String share(double milliseconds) {
    return Phrases.percent(whatIf.workload().share(milliseconds));
  }
}
