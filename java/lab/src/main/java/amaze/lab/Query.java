package amaze.lab;

import amaze.indicator.MeasuredPlanPair;
import amaze.plan.PlanFeatures;
import java.util.List;
import java.util.Locale;

/** A measured query, ready for training. Its outcomes share the plan of today. */
record Query(String site, double milliseconds, List<MeasuredPlanPair> outcomes) {
  static Query of(Measured measured) {
    PlanFeatures before = PlanFeatures.read(measured.before()).orElseThrow();
    return new Query(
        measured.site(),
        measured.changes().get(0).beforeMs(),
        measured.changes().stream()
            .map(
                change ->
                    new MeasuredPlanPair(
                        measured.query(),
                        before,
                        PlanFeatures.read(change.after()).orElseThrow(),
                        change.promised(),
                        change.afterMs() / change.beforeMs()))
            .toList());
  }

  boolean isOnlyReported() {
    return BenchmarkDatabase.valueOf(site.toUpperCase(Locale.ROOT)).isOnlyReported();
  }

  static List<MeasuredPlanPair> outcomes(List<Query> queries) {
    return queries.stream().flatMap(query -> query.outcomes().stream()).toList();
  }
}
