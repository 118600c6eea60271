package amaze.command;

import amaze.advisor.TuningProblem;
import amaze.agent.AblationOptions;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.search.BenefitThreshold;
import amaze.whatif.ConfigurationDelta;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Says why an advisor has chosen no index.
 *
 * @param limit the budget, as the summary calls it
 */
record EmptyResultExplainer(
    String advisor, AblationOptions teamwork, boolean hurried, String limit) {
  Summary explain(WorkloadSource.Loaded loaded, TuningProblem problem, Predicate<Table> wanted) {
    if (loaded.workload().planned().isEmpty()) {
      return Summary.ofNothingPlanned(loaded);
    }
    if (!loaded.workload().tables().isEmpty()
        && loaded.workload().tables().stream().noneMatch(wanted)) {
      return new Summary(
          loaded,
          "no index is advised, because every table of the workload is to be left alone",
          Optional.empty());
    }
    if (!advisor.equals(Advisors.AMAZE)) {
      String why = Advisors.whyNothing(advisor, problem.limits(), hurried);
      return new Summary(loaded, "no index is advised, because " + why, Optional.empty());
    }
    Map<Index, ConfigurationDelta> effects = new LinkedHashMap<>();
    problem
        .candidates()
        .forEach(
            each -> effects.put(each.index(), problem.whatIf().marginal(each.index(), List.of())));
    Optional<Bytes> needed =
        effects.entrySet().stream()
            .filter(
                entry ->
                    BenefitThreshold.objection(entry.getKey(), entry.getValue(), problem).isEmpty())
            .map(entry -> problem.reserved(entry.getKey()))
            .min(Comparator.naturalOrder());
    Bytes budget = problem.limits().budget();
    if (needed.isPresent() && needed.get().exceeds(budget)) {
      return new Summary(
          loaded,
          "no useful index fits " + limit,
          Optional.of("The smallest useful one needs about " + needed.get() + "."));
    }
    String why;
    if (needed.isPresent() && !hurried) {
      why =
          problem.limits().maxIndexes() == 0
              ? "max_indexes is 0"
              : teamwork.fill() ? "revision removed every useful one" : "the model has kept none";
    } else if (effects.values().stream()
        .anyMatch(effect -> effect.maintenance() > 0 && effect.net() <= 0)) {
      why = "what would help the reads costs the writes more";
    } else {
      why =
          hurried ? "none was found in the time" : "no new index makes any statement much cheaper";
    }
    return new Summary(loaded, "no index is advised, because " + why, Optional.empty());
  }
}
