package amaze.agent;

import amaze.advisor.Step;
import amaze.advisor.TuningProblem;
import amaze.index.Index;
import amaze.search.ConfigurationSearch;
import amaze.text.Phrases;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.Measurement;
import amaze.whatif.WhatIf;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Chooses between the search's set and a model's where nothing is timed. Predictions err, and a
 * model may pick its set by just those errors. So it must win by far: in its predicted saving, and
 * in the objective that the search has used.
 */
record PredictedContest(TuningProblem problem, List<Index> builtIn) {
  /** The share of the time that the search's set leaves which another must save. */
  private static final double MARGIN = 0.1;

  /** A loss in one statement counts this many times against the gains in others. */
  private static final double LOSS_WEIGHT = 1.5;

  List<Index> winner(Collection<List<Index>> rivals, List<Step> steps) {
    if (rivals.isEmpty()) {
      return builtIn;
    }
    WhatIf whatIf = problem.whatIf();
    double left = Math.max(0, problem.workload().milliseconds() - whatIf.saving(builtIn));
    double least =
        Math.max(MARGIN * left, problem.limits().minSaving() * problem.workload().milliseconds());
    ConfigurationSearch search = new ConfigurationSearch(problem, List.of(), Set.of());
    List<List<Index>> clear = rivals.stream().filter(set -> gain(set) > least).toList();
    // Each check shows plans that count against the others too.
    clear.forEach(search::objective);
    Optional<List<Index>> winner =
        clear.stream()
            .filter(set -> search.objective(set) - search.objective(builtIn) > least)
            .filter(set -> whatIf.seen().settledPart(set).size() == set.size())
            .max(Comparator.comparingDouble(search::objective));
    List<Index> best =
        winner.orElse(Collections.max(rivals, Comparator.comparingDouble(whatIf::saving)));
    String verdict =
        "the model's indexes are predicted to save %s of workload time and the built-in policy's %s"
                .formatted(share(best), share(builtIn))
            + (winner.isPresent()
                ? ", so the model's are returned"
                : ". That is no clear and safe gain, " + AgentAdvisor.NET_USED);
    Step.note(steps, "guard", verdict);
    problem
        .events()
        .notice(verdict, "amaze_steps() shows both. On a clone, the option measure times both.");
    return winner.orElse(builtIn);
  }

  /** In milliseconds, and none if the set adds a regression. */
  private double gain(List<Index> set) {
    ConfigurationDelta effect = problem.whatIf().effect(builtIn, set);
    double gain = effect.net();
    for (ConfigurationDelta.Change change : effect.changes()) {
      double today = change.statement().callMilliseconds();
      double calls = (double) change.statement().statement().calls();
      if (change.saved() < 0) {
        if (Measurement.isRegression(today, today * change.after().ratio(), calls)) {
          return 0;
        }
        gain += (LOSS_WEIGHT - 1) * change.saved();
      }
    }
    return gain;
  }

  private String share(List<Index> set) {
    return Phrases.percent(problem.workload().share(problem.whatIf().saving(set)));
  }
}
