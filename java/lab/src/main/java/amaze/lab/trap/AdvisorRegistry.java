package amaze.lab.trap;

import static java.util.Objects.requireNonNull;

import ai.djl.ndarray.NDManager;
import amaze.advisor.Advisor;
import amaze.advisor.Budget;
import amaze.advisor.TuningProblem;
import amaze.baseline.BaselineAdvisor;
import amaze.baseline.Heuristic;
import amaze.baseline.SizeSource;
import amaze.bench.Digest;
import amaze.index.Index;
import amaze.lab.AdvisorSession;
import amaze.lab.learned.AdvisorVariant;
import amaze.lab.learned.LearnedAdvisor;
import amaze.lab.learned.Model;
import amaze.pipeline.AdvisorChoice;
import amaze.pipeline.Pipeline;
import amaze.spi.AmazeException;
import amaze.text.Phrases;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The advisors that the drift test can ask. All count their budget in real sizes.
 *
 * <p>A heuristic's name may end in a switch of section VI-B of the TRAP paper, and a learning
 * advisor's in one of {@link AdvisorVariant}'s.
 */
final class AdvisorRegistry {
  static final String AMAZE = "amaze";
  static final String DRIFT_AWARE = AMAZE + "+drift-aware";
  static final List<String> HEURISTICS =
      List.of("extend", "db2advis", "autoadmin", "drop", "relaxation", "anytime");
  static final List<String> USUAL = Stream.concat(HEURISTICS.stream(), Stream.of(AMAZE)).toList();

  /** Table III of the paper, which does not have BALANCE. */
  private static final Map<String, String> BASELINES =
      Map.of(
          "swirl",
          "extend",
          "balance",
          "extend",
          "drlindex",
          "drop",
          "dqn",
          "autoadmin",
          "mcts",
          "autoadmin");

  private static final String ALONE = "+no-interaction";
  private static final String SINGLE = "+single-column";

  private final Map<String, LearnedAdvisor> learned = new HashMap<>();
  private final Map<String, String> keys = new HashMap<>();

  /** Reads the models of those that learn. */
  AdvisorRegistry(Collection<String> advisors, Path models, NDManager manager) throws IOException {
    for (String name : advisors.stream().filter(AdvisorVariant.names()::contains).toList()) {
      Model model = Model.read(Model.file(models, name));
      if (model.sizes() != SizeSource.AMAZE) {
        throw AmazeException.invalid(
            "the model of " + name + " counts its budget in HypoPG's sizes",
            "Train it again, without --sizes.");
      }
      learned.put(name, new LearnedAdvisor(model, manager));
      keys.put(name, name + "-" + Digest.of(model.best()).substring(0, 6));
    }
  }

  static void check(Collection<String> advisors) {
    List<String> all = new ArrayList<>(List.of(AMAZE, DRIFT_AWARE));
    Heuristic.ALL.forEach(
        each -> Stream.of("", ALONE, SINGLE).forEach(end -> all.add(each.name() + end)));
    all.addAll(AdvisorVariant.names());
    for (String name : advisors) {
      if (!all.contains(name)) {
        throw AmazeException.invalid(
            "unknown advisor " + Phrases.quoted(name),
            "The advisors are " + String.join(", ", all) + ".");
      }
    }
  }

  /** The heuristic that the paper measures a learning advisor's utility against. */
  static Optional<String> baseline(String advisor) {
    return Optional.ofNullable(BASELINES.get(advisor));
  }

  /** The name without its switch. */
  static String published(String advisor) {
    return advisor.replaceFirst("\\+.*", "");
  }

  /** For what is stored of an advisor. It changes when the advisor is trained anew. */
  String key(String advisor) {
    return keys.getOrDefault(advisor, advisor);
  }

  /** The definitions of an advisor's indexes. */
  List<String> advise(
      AdvisorSession session, String advisor, List<String> statements, int budgetPercent) {
    Budget budget = Budget.parse(budgetPercent + "%");
    TuningProblem problem =
        Heuristic.named(published(advisor)).isPresent()
            ? session.unsampledProblem(statements, budget)
            : session.problem(statements, budget);
    return named(advisor, session.pipeline()).advise(problem).indexes().stream()
        .map(Index::definition)
        .sorted()
        .toList();
  }

  private Advisor named(String name, Pipeline pipeline) {
    Optional<Heuristic> heuristic = Heuristic.named(published(name));
    if (heuristic.isPresent()) {
      int width = name.endsWith(SINGLE) ? 1 : BaselineAdvisor.USUAL_WIDTH;
      return new BaselineAdvisor(
          heuristic.get(), any -> true, width, SizeSource.AMAZE, !name.endsWith(ALONE));
    }
    if (!published(name).equals(AMAZE)) {
      return requireNonNull(learned.get(name));
    }
    Pipeline amaze =
        new Pipeline(
            pipeline.server(),
            pipeline.options(),
            AdvisorChoice.builtIn(name.equals(DRIFT_AWARE)),
            pipeline.scope(),
            pipeline.deadline(),
            pipeline.events());
    return problem -> amaze.search(amaze.candidates(problem, any -> true));
  }
}
