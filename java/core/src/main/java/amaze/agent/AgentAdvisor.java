package amaze.agent;

import amaze.advisor.Advisor;
import amaze.advisor.Step;
import amaze.advisor.TuningProblem;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.llm.Conversation;
import amaze.llm.ModelSource;
import amaze.llm.PromptRedactor;
import amaze.search.ConfigurationSearch;
import amaze.search.SearchAdvisor;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.text.Phrases;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The advisor named amaze, with a language model. The search always works first. The agents then
 * try to beat its set, and nothing that they do changes the advice unless they succeed.
 */
public record AgentAdvisor(ModelSource source, AblationOptions ablation, Admission admission)
    implements Advisor {
  /** In the step that says that the model's sets have lost. */
  public static final String NET_USED = "so the built-in policy's are returned";

  /** The share of the time left for the model's steps. Filling its set needs some too. */
  private static final double STEPS_SHARE = 0.6;

  private static final double FILL_SHARE = 0.4;

  /** A trial times no index maintenance, so that may take only this share of workload time. */
  private static final double UNTRIED_WRITES = 0.01;

  private static final long LEAST_BYTES = 64 << 10;
  private static final double SLOW_MILLISECONDS = 1;

  /** Makes a candidate of an index that the search did not offer. */
  @FunctionalInterface
  public interface Admission {
    /** Throws {@link ChatModel#nonsense} with the reason if the problem may not have it. */
    void check(Index index, TuningProblem problem);
  }

  /**
   * What the agents have come to.
   *
   * @param problem with the candidates that they have added
   * @param last their set at the end
   */
  public record Result(TuningProblem problem, List<Index> last) {}

  @Override
  public Advice advise(TuningProblem problem) {
    return contest(problem, new SearchAdvisor().advise(problem));
  }

  /** On predictions, which rest on the rows that were counted on samples and in trials. */
  public Advice contest(TuningProblem problem, Advice builtIn) {
    return contest(problem, builtIn, any -> false);
  }

  /**
   * Once the search has nothing to add, its set stands built, and a trial compares just that set
   * with and without the model's indexes. So then they need no prediction in their favour.
   *
   * @param isTried whether a new index on a table stays hidden until its trial
   */
  public Advice contest(TuningProblem problem, Advice builtIn, Predicate<Table> isTried) {
    List<Step> steps = new ArrayList<>(builtIn.steps());
    Set<List<Index>> rivals = new LinkedHashSet<>();
    Result result = challenge(problem, builtIn.indexes(), steps, rivals::add);
    List<Index> indexes = result.last();
    if (builtIn.indexes().isEmpty() && isForTrial(indexes, problem, isTried)) {
      Step.note(steps, Step.TRIAL, "each of the model's indexes stays only if its trial proves it");
    } else if (ablation.safetyNet()) {
      indexes = new PredictedContest(result.problem(), builtIn.indexes()).winner(rivals, steps);
    }
    return new Advice(indexes, steps, builtIn.cutShort(), builtIn.curve());
  }

  /**
   * Lets the agents work against the best set so far, and adds their steps.
   *
   * @param judge gets each other set that they come to. The next prompts show what it has measured
   */
  public Result challenge(
      TuningProblem problem, List<Index> best, List<Step> steps, Consumer<List<Index>> judge) {
    if (!isWorthAsking(problem)) {
      return new Result(problem, best);
    }
    Set<Set<Index>> judged = new HashSet<>(List.of(Set.copyOf(best), Set.of()));
    List<List<Index>> sets = new ArrayList<>();
    Consumer<List<Index>> once =
        set -> {
          if (judged.add(Set.copyOf(set))) {
            sets.add(set);
            judge.accept(set);
          }
        };
    PromptRedactor redactor = new PromptRedactor(source.settings(), problem.workload().tables());
    AgentState state = new AgentState(problem, best, redactor, ablation, admission);
    Deadline deadline = problem.deadline().shareOfRest(STEPS_SHARE);
    try (Conversation conversation = source.open(deadline, problem.events())) {
      new AgentLoop(state, conversation, deadline, steps, once).run();
    } catch (AmazeException failure) {
      if (!ablation.fill()) {
        throw failure;
      }
      problem
          .events()
          .warning(
              failure.throwIfFatal().withoutValues() + ", so the built-in policy has chosen",
              failure.hint().orElse(null));
      return new Result(problem, best);
    }
    TuningProblem wider = state.problem();
    List<Index> last = state.chosen();
    if (ablation.fill() && !Set.copyOf(last).equals(Set.copyOf(best))) {
      last = search(wider, last, state.removed()).improve(last);
      Step.note(steps, "search", "filled the model's set to " + Phrases.indexes(last.size()));
      once.accept(last);
    }
    // A good proposal must not be lost with a bad removal, or with one slow plan that it causes.
    if (ablation.fill() && !sets.isEmpty()) {
      once.accept(search(wider, List.of(), Set.of()).improve(best, List.copyOf(sets)));
    }
    return new Result(wider, last);
  }

  /** Without a candidate that fits, a model may still think of an index for a slow statement. */
  private boolean isWorthAsking(TuningProblem problem) {
    return problem.candidates().stream().anyMatch(each -> problem.fits(List.of(each.index())))
        || (!ablation.paper()
            && problem.limits().budget().value() >= LEAST_BYTES
            && problem.workload().planned().stream()
                .anyMatch(each -> each.callMilliseconds() >= SLOW_MILLISECONDS));
  }

  private static boolean isForTrial(
      List<Index> set, TuningProblem problem, Predicate<Table> isTried) {
    return !set.isEmpty()
        && set.stream().map(Index::table).allMatch(isTried)
        && problem.workload().share(problem.whatIf().maintenance().of(set)) <= UNTRIED_WRITES;
  }

  private static ConfigurationSearch search(
      TuningProblem problem, List<Index> pinned, Set<Index> banned) {
    return new ConfigurationSearch(
        problem.until(problem.deadline().shareOfRest(FILL_SHARE)), pinned, banned);
  }
}
