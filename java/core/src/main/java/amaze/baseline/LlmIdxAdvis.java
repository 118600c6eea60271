package amaze.baseline;

import static java.util.stream.Collectors.joining;

import amaze.advisor.Advisor;
import amaze.advisor.Step;
import amaze.advisor.TuningProblem;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.llm.ChatModel;
import amaze.llm.Conversation;
import amaze.llm.ModelSource;
import amaze.llm.Prompt;
import amaze.llm.PromptRedactor;
import amaze.llm.Schemas;
import amaze.llm.TokenBoundedText;
import amaze.llm.TokenCount;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * LLMIdxAdvis, as section 3.3 of the AMAZe paper (Li et al.) describes it: one agent sees examples
 * that a heuristic has solved, and adds indexes greedily. No plan checks them, and only the budget
 * is kept.
 *
 * @param wanted the tables that may get an index
 * @param width the most columns in one index
 */
public record LlmIdxAdvis(ModelSource source, Predicate<Table> wanted, int width, SizeSource sizes)
    implements Advisor {
  public static final String NAME = "llmidxadvis";

  private static final int EXAMPLES = 2;
  private static final int MOST_COLUMNS = 200;
  private static final int COLUMNS_OF_AN_EXAMPLE = 20;
  private static final int MOST_IN_A_REPLY = 10;
  private static final double LABELS_BY = 0.4;
  private static final double ANSWERS_BY = 0.9;

  @Override
  public Advice advise(TuningProblem problem) {
    try (Conversation conversation =
        source.open(problem.deadline().share(ANSWERS_BY), problem.events())) {
      return new Attempt(problem, conversation).run();
    }
  }

  private record Example(Map<Index, Double> features, Set<Index> answer) {}

  /** One run. */
  private final class Attempt {
    private final TuningProblem problem;
    private final Conversation conversation;
    private final PromptRedactor redactor;

    private final HeuristicRun whole;
    private final Map<Index, Double> features;
    private final List<Index> columns;
    private final List<Example> examples = new ArrayList<>();
    private final Set<Index> chosen = new LinkedHashSet<>();

    Attempt(TuningProblem problem, Conversation conversation) {
      this.problem = problem;
      this.conversation = conversation;
      redactor = new PromptRedactor(source.settings(), problem.workload().tables());
      whole = HeuristicRun.of(problem, sizes, wanted, width);
      features = Demonstrations.features(whole.queries());
      columns = ranked(features);
      BooleanSupplier late = problem.deadline().share(LABELS_BY)::passed;
      for (List<Query> part : Demonstrations.nearest(whole.queries(), EXAMPLES)) {
        Set<Index> answer = whole.apart(part).run(new Extend(), late, late).indexes();
        examples.add(new Example(Demonstrations.features(part), answer));
      }
    }

    Advice run() {
      List<Step> steps = new ArrayList<>();
      int before = -1;
      while (!columns.isEmpty()
          && chosen.size() > before
          && steps.size() < problem.limits().maxSteps()) {
        before = chosen.size();
        steps.add(step(steps.size() + 1));
      }
      List<Index> indexes = BaselineAdvisor.described(List.copyOf(chosen), problem);
      problem.sizes().prepare(indexes, problem.events());
      return new Advice(indexes, steps);
    }

    private Step step(int number) {
      String action = Step.NOT_TAKEN;
      Optional<String> correction;
      try {
        JsonNode answer = conversation.ask(this::prompt).path("indexes");
        if (!answer.isArray()) {
          throw ChatModel.nonsense("its answer is not a list of indexes");
        }
        List<Index> added =
            answer.valueStream().flatMap(ids -> index(ids).stream()).filter(this::add).toList();
        action =
            added.isEmpty()
                ? "added nothing"
                : added.stream().map(Index::definition).collect(joining(" and ", "added ", ""));
        int refused = answer.size() - added.size();
        correction =
            Optional.of(refused + " of its indexes do not fit, exist already or cannot be built")
                .filter(any -> refused > 0);
      } catch (AmazeException failure) {
        if (failure.is(SqlState.MODEL_NOT_ASKED)) {
          return new Step(
              number,
              NAME,
              Optional.empty(),
              "sent nothing",
              Optional.empty(),
              conversation.take());
        }
        if (!failure.is(
            SqlState.MODEL_NONSENSE, SqlState.MODEL_UNAVAILABLE, SqlState.MODEL_SPENT)) {
          throw failure;
        }
        problem
            .events()
            .warning(
                "the model failed in step " + number + ": " + failure.message(),
                failure.hint().orElse(null));
        correction = Optional.of(failure.message());
      }
      return new Step(
          number, NAME, Optional.of(conversation.model()), action, correction, conversation.take());
    }

    private boolean add(Index index) {
      return whole.admits(index)
          && whole.remaining().fits(Stream.concat(chosen.stream(), Stream.of(index)).toList())
          && chosen.add(index);
    }

    /** None unless they are columns of one table. */
    private Optional<Index> index(JsonNode ids) {
      List<Index> named =
          ids.valueStream()
              .map(
                  id ->
                      columns.stream()
                          .filter(column -> id(column).equalsIgnoreCase(id.asText()))
                          .findFirst())
              .flatMap(Optional::stream)
              .distinct()
              .toList();
      return named.stream().map(Index::table).distinct().count() == 1
          ? Optional.of(
              Index.btree(
                  named.get(0).table(),
                  named.stream().map(column -> column.keys().get(0)).toList()))
          : Optional.empty();
    }

    private Prompt prompt(int tokens) {
      String instructions = Resources.text(LlmIdxAdvis.class, NAME + ".txt").strip();
      TokenBoundedText stable =
          new TokenBoundedText((int) (0.8 * tokens) - TokenCount.of(instructions));
      for (Example example : examples) {
        List<Index> used = ranked(example.features());
        stable.list(
            "Example: the columns of its dearest statements (id|share of the cost)",
            used.subList(0, Math.min(COLUMNS_OF_AN_EXAMPLE, used.size())),
            column ->
                id(column) + "|" + Phrases.percent(example.features().getOrDefault(column, 0.0)),
            0.1,
            0);
        stable.list("Its indexes", List.copyOf(example.answer()), this::ids, 0.1, 0);
      }
      List<Index> listed =
          stable.list(
              "The workload's columns (id|index on it|share of the cost|distinct values|size)",
              columns.subList(0, Math.min(MOST_COLUMNS, columns.size())),
              this::line,
              1,
              8);
      TokenBoundedText state = new TokenBoundedText((int) (0.1 * tokens));
      state.list("Chosen", List.copyOf(chosen), this::ids, 1, 0);
      state.line(
          "Free budget: "
              + problem.limits().budget().minus(new Bytes(whole.remaining().size(chosen))));
      Map<String, String> legend = new LinkedHashMap<>();
      listed.forEach(column -> legend.put(id(column), column.definition()));
      JsonNode index = Schemas.listOf(Schemas.oneOf(legend.keySet()), false, width);
      return new Prompt(
          NAME,
          instructions,
          stable.text().stripLeading(),
          state.text().stripTrailing(),
          Schemas.reply("indexes", Schemas.listOf(index, true, MOST_IN_A_REPLY)),
          legend);
    }

    private String line(Index column) {
      return String.join(
          "|",
          id(column),
          redactor.sql(column.definition()),
          Phrases.percent(features.getOrDefault(column, 0.0)),
          Phrases.rounded(column.columns().get(0).distinct()),
          whole.admits(column) ? new Bytes(whole.remaining().size(column)).toString() : "");
    }

    private String ids(Index index) {
      return Json.array(
              index.columns().stream().map(column -> id(Index.on(index.table(), column))).toList())
          .toString();
    }

    private String id(Index column) {
      return "k" + (columns.indexOf(column) + 1);
    }
  }

  private static List<Index> ranked(Map<Index, Double> features) {
    return features.keySet().stream()
        .sorted(Comparator.comparingDouble(column -> -features.getOrDefault(column, 0.0)))
        .toList();
  }
}
