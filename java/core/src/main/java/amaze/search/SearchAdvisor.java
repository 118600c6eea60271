package amaze.search;

import amaze.advisor.Advisor;
import amaze.advisor.FrontierPoint;
import amaze.advisor.Step;
import amaze.advisor.TuningProblem;
import amaze.index.Index;
import amaze.text.Phrases;
import amaze.whatif.PlanTimes;
import amaze.whatif.WorkloadPlanCache;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The built-in policy: the search's answer, with steps that say how it came to that. */
public record SearchAdvisor() implements Advisor {
  private static final String AGENT = "search";
  private static final int SMALLER_SETS = 5;
  private static final int LEFT_OUT = 5;

  /** Telling the steps asks the planner nothing. */
  @Override
  public Advice advise(TuningProblem problem) {
    ConfigurationSearch search = new ConfigurationSearch(problem, List.of(), Set.of());
    List<Index> best = search.best();
    List<FrontierPoint> curve = search.curve();
    List<String> actions = new ArrayList<>();
    actions.add(
        "the planner would use %s for %s"
            .formatted(
                Phrases.count(problem.candidates().size(), "candidate", "candidates"),
                Phrases.statements(problem.workload().statements().size())));
    List<FrontierPoint> checked =
        curve.stream()
            .filter(point -> point.checked() && !point.indexes().isEmpty())
            .filter(point -> !point.reserved().exceeds(problem.limits().budget()))
            .toList();
    for (FrontierPoint point :
        checked.subList(Math.max(0, checked.size() - SMALLER_SETS), checked.size())) {
      actions.add(
          "the best set within %s has %s, and is predicted to save %s"
              .formatted(
                  point.reserved(),
                  Phrases.indexes(point.indexes().size()),
                  Phrases.percent(problem.workload().share(point.milliseconds()))));
    }
    if (search.wasCutShort()) {
      actions.add("the time limit left some sizes unsearched");
    }
    Map<Index, String> origins = new LinkedHashMap<>();
    problem.candidates().forEach(each -> origins.put(each.index(), each.origin()));
    best.forEach(index -> actions.add("added " + index + " by rule " + origins.remove(index)));
    actions.addAll(leftOut(problem, best, origins.keySet()));
    List<Step> steps = new ArrayList<>();
    actions.forEach(action -> Step.note(steps, AGENT, action));
    return new Advice(best, steps, search.wasCutShort(), curve);
  }

  /** The candidates that would add most, by the plans seen. */
  private static List<String> leftOut(TuningProblem problem, List<Index> best, Set<Index> others) {
    WorkloadPlanCache seen = problem.whatIf().seen();
    Set<Index> set = Set.copyOf(best);
    Map<Index, Double> gains = new LinkedHashMap<>();
    others.forEach(index -> gains.put(index, seen.gain(index, set, PlanTimes.PREDICTED)));
    return gains.entrySet().stream()
        .filter(each -> problem.workload().share(each.getValue()) > problem.limits().minSaving())
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .limit(LEFT_OUT)
        .map(
            each ->
                "left out %s, which could save %s more: %s"
                    .formatted(
                        each.getKey(),
                        Phrases.percent(problem.workload().share(each.getValue())),
                        why(each.getKey(), set, problem)))
        .toList();
  }

  private static String why(Index index, Set<Index> best, TuningProblem problem) {
    if (!problem.fitsBeside(index, best)) {
      return "with its " + problem.reserved(index) + " it does not fit beside the others";
    }
    return problem.whatIf().seen().gain(index, best, new RiskPolicy(problem.whatIf())) <= 0
        ? "the risk of its plans outweighs that"
        : "no set with it has scored higher";
  }
}
