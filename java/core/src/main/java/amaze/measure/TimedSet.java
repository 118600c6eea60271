package amaze.measure;

import amaze.index.Index;
import amaze.whatif.Measurement;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A set of indexes, with the real plans of the statements that could be run under it.
 *
 * @param isWhole whether the time limit has left no build and no execution undone
 */
record TimedSet(List<Index> indexes, Map<TimedClass, TimedClass.Plans> plans, boolean isWhole) {
  Optional<Measurement> measurement(TimedClass statement) {
    return Optional.ofNullable(plans.get(statement))
        .flatMap(its -> statement.measurement(its, true));
  }

  List<TimedClass> regressed() {
    return plans.keySet().stream()
        .filter(
            each ->
                measurement(each).filter(Measurement::isRejected).isPresent()
                    || !trap(each).isEmpty())
        .toList();
  }

  /** The new indexes that lead other values of a statement into a slow plan. */
  List<Index> trap(TimedClass statement) {
    return Optional.ofNullable(plans.get(statement)).map(statement::trap).orElse(List.of());
  }

  /** The milliseconds that those statements lose, and that a repair may win back. */
  double loss() {
    return regressed().stream()
        .mapToDouble(
            each ->
                each.statement().milliseconds()
                    * Math.max(0, measurement(each).orElseThrow().ratio() - 1))
        .sum();
  }

  /** Those whose real plans read an index. */
  List<TimedClass> users(Index index) {
    return plans.entrySet().stream()
        .filter(each -> each.getKey().used(each.getValue()).contains(index))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The milliseconds that it saves: as measured, and as predicted for the other statements. */
  double saving(WhatIf whatIf) {
    report(whatIf);
    double saving = whatIf.saving(indexes);
    // The plan cache knows only the first call's plan, and only by the new indexes that it reads.
    for (TimedClass timed : plans.keySet()) {
      PlannedStatement statement = timed.statement();
      saving +=
          measurement(timed)
              .map(
                  found ->
                      statement.milliseconds(whatIf.estimate(statement, indexes))
                          - statement.milliseconds() * found.ratio())
              .orElse(0.0);
    }
    return saving;
  }

  /** Afterwards the what-if planner answers for this set with its measurements. */
  void report(WhatIf whatIf) {
    plans.forEach(
        (statement, its) ->
            measurement(statement)
                .ifPresent(found -> statement.report(its, indexes, found, whatIf)));
  }
}
