package amaze.measure;

import amaze.index.Index;
import amaze.whatif.Measurement;
import amaze.whatif.WhatIf;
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
        .filter(each -> measurement(each).filter(Measurement::isRejected).isPresent())
        .toList();
  }

  /** Those whose real plans read an index. */
  List<TimedClass> users(Index index) {
    return plans.entrySet().stream()
        .filter(each -> each.getKey().used(each.getValue()).contains(index))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Afterwards the what-if planner answers for this set with its measurements. */
  void report(WhatIf whatIf) {
    plans.forEach(
        (statement, its) ->
            measurement(statement)
                .ifPresent(found -> statement.report(its, indexes, found, whatIf)));
  }
}
