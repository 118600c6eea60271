package amaze.agent;

import amaze.advisor.Experience;
import amaze.advisor.Limits;
import amaze.advisor.Problem;
import amaze.advisor.Risk;
import amaze.candidate.Candidate;
import amaze.index.Index;
import amaze.llm.Prompt;
import amaze.llm.Schemas;
import amaze.llm.Sheet;
import amaze.llm.TokenCount;
import amaze.llm.Veil;
import amaze.text.Phrases;
import amaze.text.Resources;
import amaze.whatif.Effect;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes each agent's prompt from the board, within a number of tokens. */
final class Briefing {
  /** The share of a prompt's room for the background: the columns, or else the statements. */
  private static final double FOR_COLUMNS = 0.35;

  private static final double FOR_STATEMENTS = 0.6;

  /** The tokens of a schema without its choices, and of each id among them. */
  private static final int FOR_SCHEMA = 150;

  private static final int FOR_ID = 8;

  /** Removals are for good, so a model gets few at a time. */
  private static final int MOST_REMOVALS = 3;

  private static final int STEPS_RECALLED = 5;

  private final Problem problem;
  private final Veil veil;
  private final Teamwork teamwork;
  private final Background background;
  private boolean toldOfCut;

  Briefing(Problem problem, Veil veil, Teamwork teamwork) {
    this.problem = problem;
    this.veil = veil;
    this.teamwork = teamwork;
    this.background = new Background(problem, veil);
  }

  Prompt planning(Board board, Suggestion suggestion, int room) {
    Draft draft = new Draft("planning", board, room, false);
    List<Action> possible = Stream.of(Action.values()).filter(board::isPossible).toList();
    if (suggestion != Suggestion.NONE) {
      draft.sheet.line("Suggestion: " + suggestion.advice() + ".");
    }
    draft.sheet.list(
        "Actions on offer", possible, action -> action.label() + prospect(board, action), 1, 0);
    return draft.prompt(
        "action", Schemas.oneOf(possible.stream().map(Action::label).toList()), List.of());
  }

  /** For the selection agent, the combination agent, or the one call that stands for both. */
  Prompt choice(String agent, Board board, List<Action> actions, int room) {
    Draft draft = new Draft(agent, board, room, true);
    if (!board.chosen().isEmpty()) {
      draft.sheet.list("Chosen", board.chosen(), index -> veil.sql(index.definition()), 0.3, 0);
    }
    List<Candidate> listed =
        teamwork.rawWorkload()
            ? draft.sheet.list("Offers (id|index)", board.unranked(actions), this::line, 1, FOR_ID)
            : draft
                .sheet
                .list(
                    "Offers (id|index|size|share of all time saved on top of the chosen|notes)",
                    board.menu(actions),
                    move -> line(board, move),
                    1,
                    FOR_ID)
                .stream()
                .map(Move::candidate)
                .toList();
    return draft.prompt("indexes", Schemas.listOf(ids(listed), false, listed.size()), listed);
  }

  /** The doubtful and the weak come first, in case not all fit. */
  Prompt revision(Board board, int room) {
    Draft draft = new Draft("revision", board, room, true);
    List<Board.Standing> standings =
        board.chosen().stream()
            .map(board::standing)
            .sorted(Comparator.comparingDouble(standing -> standing.effect().net()))
            .toList();
    List<Candidate> listed =
        draft
            .sheet
            .list(
                teamwork.rawWorkload()
                    ? "Chosen (id|index|notes)"
                    : "Chosen (id|index|size|share of all time saved on top of the others|notes)",
                standings,
                standing ->
                    (teamwork.rawWorkload()
                            ? line(standing.candidate())
                            : line(standing.candidate(), standing.effect()))
                        + "|"
                        + String.join(", ", doubts(standing)),
                1,
                FOR_ID)
            .stream()
            .map(Board.Standing::candidate)
            .toList();
    return draft.prompt(
        "remove",
        Schemas.listOf(ids(listed), true, Math.min(MOST_REMOVALS, listed.size())),
        listed);
  }

  Prompt reflection(Board board, List<Turn> turns, int room) {
    Draft draft = new Draft("reflection", board, room, false);
    draft.sheet.list(
        "Last steps",
        turns.subList(Math.max(0, turns.size() - STEPS_RECALLED), turns.size()),
        turn ->
            turn.action().label()
                + (turn.changed() ? "" : ", changed nothing")
                + (turn.corrected() ? ", had an invalid answer" : ""),
        1,
        0);
    draft.sheet.line(
        board.stillToAdd().isEmpty() ? "No useful index remains." : "Useful indexes remain.");
    return draft.prompt(
        "suggestion",
        Schemas.oneOf(Stream.of(Suggestion.values()).map(Suggestion::name).toList()),
        List.of());
  }

  /** One prompt in the making. */
  private final class Draft {
    private final String agent;
    private final String instructions = Resources.text(Briefing.class, "team.txt").strip();
    private final Sheet stable;
    private final Sheet sheet;

    Draft(String agent, Board board, int room, boolean withBackground) {
      this.agent = agent;
      stable = new Sheet((int) (room * (teamwork.rawWorkload() ? FOR_STATEMENTS : FOR_COLUMNS)));
      if (withBackground && teamwork.rawWorkload()) {
        background.writeStatements(stable);
      } else if (withBackground) {
        background.writeColumns(stable);
      }
      Limits limits = problem.limits();
      sheet =
          new Sheet(room - FOR_SCHEMA - TokenCount.of(instructions) - TokenCount.of(stable.text()))
              .line(Resources.text(Briefing.class, agent + ".txt"))
              .line(
                  ("Budget: " + limits.budget() + ", of which ")
                      + (limits.budget().minus(problem.reserved(board.chosen())) + " is free. ")
                      + ("Indexes chosen: " + board.chosen().size())
                      + (limits.maxIndexes() == Integer.MAX_VALUE
                          ? "."
                          : " of at most " + limits.maxIndexes() + "."));
    }

    Prompt prompt(String member, JsonNode type, List<Candidate> listed) {
      if ((stable.isCut() || sheet.isCut()) && !toldOfCut) {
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
          agent, instructions, opening, sheet.text().strip(), Schemas.reply(member, type), legend);
    }
  }

  /** What the planning agent can expect of an action. */
  private String prospect(Board board, Action action) {
    if (action == Action.STOP || teamwork.rawWorkload()) {
      return "";
    }
    if (action == Action.REVISION) {
      long doubted =
          board.chosen().stream().map(board::standing).filter(Board.Standing::isDoubtful).count();
      return teamwork.indicator() ? ": " + doubted + " doubtful" : "";
    }
    List<Index> planned =
        board.stillToAdd().stream()
            .filter(each -> Board.actionFor(each) == action)
            .map(Candidate::index)
            .toList();
    if (planned.isEmpty()) {
      return ": none of the best set is left";
    }
    List<Index> after = Stream.concat(board.chosen().stream(), planned.stream()).toList();
    return (": "
            + planned.size()
            + " of the best set are left, which take "
            + problem.reserved(planned))
        + (" and save " + share(problem.whatIf().effect(board.chosen(), after)));
  }

  private List<String> doubts(Board.Standing standing) {
    return teamwork.indicator()
        ? Stream.of(
                standing.experience().stream().map(Experience::describe),
                Risk.of(standing.candidate().index(), standing.effect())
                    .map(Risk::describe)
                    .stream(),
                standing.objection().stream())
            .flatMap(notes -> notes)
            .toList()
        : List.of();
  }

  private String line(Board board, Move move) {
    long replaced = board.chosen().stream().filter(index -> !move.result().contains(index)).count();
    return line(move.candidate(), move.effect())
        + "|"
        + ((board.isOnCourse(move.candidate().index()) ? "best" : "")
                + (replaced == 0 ? "" : " replaces " + replaced))
            .strip();
  }

  private String line(Candidate candidate, Effect effect) {
    return line(candidate) + "|" + problem.reserved(candidate.index()) + "|" + share(effect);
  }

  private String line(Candidate candidate) {
    return candidate.id() + "|" + veil.sql(candidate.toString());
  }

  private String share(Effect effect) {
    return Phrases.percent(problem.workload().share(effect.net()));
  }

  private static JsonNode ids(List<Candidate> candidates) {
    return Schemas.oneOf(candidates.stream().map(Candidate::id).toList());
  }
}
