package amaze.lab;

import amaze.plan.Sketch;
import amaze.regression.Outcome;
import java.util.List;

/** A measured query, ready for training. Its outcomes share the plan of today. */
record Query(String site, List<Outcome> outcomes) {
  static Query of(Measured measured) {
    Sketch before = Sketch.read(measured.before()).orElseThrow();
    return new Query(
        measured.site(),
        measured.changes().stream()
            .map(
                change ->
                    new Outcome(
                        measured.query(),
                        before,
                        Sketch.read(change.after()).orElseThrow(),
                        change.promised(),
                        change.afterMs() / change.beforeMs()))
            .toList());
  }

  static List<Outcome> outcomes(List<Query> queries) {
    return queries.stream().flatMap(query -> query.outcomes().stream()).toList();
  }
}
