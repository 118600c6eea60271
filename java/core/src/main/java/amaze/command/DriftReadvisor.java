package amaze.command;

import amaze.advisor.Advisor;
import amaze.advisor.TuningProblem;
import amaze.agent.AblationOptions;
import amaze.agent.AgentAdvisor;
import amaze.candidate.IndexWidthLimit;
import amaze.catalog.Table;
import amaze.drift.DriftAwareAdvisor;
import amaze.drift.Readvisor;
import amaze.index.Index;
import amaze.spi.Deadline;
import amaze.whatif.WhatIf;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The built-in mind, asked about drifted workloads under the limits of today's problem. */
record DriftReadvisor(TuningProblem today, Predicate<Table> wanted, IndexWidthLimit width) {
  /** Today's problem with another workload, and no candidates yet. */
  static TuningProblem again(
      TuningProblem today, WhatIf whatIf, Deadline deadline, double samplingBy) {
    today.server().planner().countAnew();
    return new TuningProblem(
        today.server(),
        whatIf,
        today.sizes().until(deadline.share(samplingBy)),
        List.of(),
        today.limits(),
        deadline,
        today.events().withoutNotices());
  }

  Readvisor builtIn(Predicate<Index> unbarred, boolean hedged) {
    return (whatIf, allowed, deadline) -> {
      ProblemBuilder builder =
          ProblemBuilder.of(
              again(today, whatIf, deadline, ProblemBuilder.SAMPLING_BY),
              wanted,
              width,
              found ->
                  found.stream().filter(each -> allowed.and(unbarred).test(each.index())).toList());
      TuningProblem problem = builder.problem();
      Advisor.Advice advice =
          new AgentAdvisor(Optional.empty(), AblationOptions.USUAL).advise(problem);
      return new Advisor.Advice(
          hedged
              ? new DriftReadvisor(problem, wanted, width).hedge(advice).indexes()
              : advice.indexes(),
          List.of(),
          builder.hurried() || advice.cutShort(),
          List.of());
    };
  }

  DriftAwareAdvisor.Outcome hedge(Advisor.Advice advice) {
    return DriftAwareAdvisor.of(today, advice.indexes(), builtIn(any -> true, false));
  }
}
