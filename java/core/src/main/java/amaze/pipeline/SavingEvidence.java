package amaze.pipeline;

import amaze.plan.PlanEstimate;
import amaze.text.Phrases;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** How sure a run's saving is: which part was measured, and what the predicted part rests on. */
final class SavingEvidence {
  private SavingEvidence() {}

  /** One sentence without its full stop. There is none if no statement gains. */
  static Optional<String> of(WhatIf whatIf, Function<PlannedStatement, PlanEstimate> plans) {
    Map<String, Double> predicted = new TreeMap<>();
    double measured = 0;
    double simulated = 0;
    for (PlannedStatement each : whatIf.workload().planned()) {
      PlanEstimate plan = plans.apply(each);
      double gain = each.milliseconds() - each.milliseconds(plan);
      if (gain <= 0) {
        continue;
      }
      if (whatIf.seen().measurement(each, plan).isPresent()) {
        measured += gain;
      } else {
        predicted.merge(values(each), gain, Double::sum);
        if (plan.used().keySet().stream().anyMatch(index -> whatIf.isSimulated(index, each))) {
          simulated += gain;
        }
      }
    }
    double rest = predicted.values().stream().mapToDouble(gain -> gain).sum();
    if (rest == 0) {
      return measured > 0 ? Optional.of("The saving is measured") : Optional.empty();
    }
    String sources =
        predicted.entrySet().stream()
            .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
            .map(
                each ->
                    each.getKey()
                        + (predicted.size() > 1
                            ? " (" + Phrases.percent(each.getValue() / rest) + ")"
                            : ""))
            .collect(Collectors.joining(" and "));
    double all = measured + rest;
    return Optional.of(
        (measured > 0
                ? "Of the saving, " + Phrases.percent(measured / all) + " is measured. The rest"
                : "The saving")
            + " is predicted from plans, with "
            + sources
            + (simulated > 0
                ? ", and " + Phrases.percent(simulated / all) + " of it by amaze's own simulation"
                : ""));
  }

  private static String values(PlannedStatement statement) {
    return switch (statement.evidence().source()) {
      case TEXT -> "the statements as written";
      case STATISTICS -> "values drawn from statistics";
      default -> "the values of real calls";
    };
  }
}
