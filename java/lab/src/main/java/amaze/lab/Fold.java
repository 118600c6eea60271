package amaze.lab;

import amaze.indicator.MeasuredPlanPair;
import amaze.indicator.RatioDistribution;
import amaze.indicator.RegressionIndicator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** One database's queries, and a model that was trained without them. */
record Fold(List<Query> own, Training training) {
  static Fold of(String site, List<Query> queries) {
    return new Fold(
        queries.stream().filter(query -> query.site().equals(site)).toList(),
        Training.of(
            queries.stream()
                .filter(query -> !query.site().equals(site) && !query.isOnlyReported())
                .toList()));
  }

  String site() {
    return own.get(0).site();
  }

  RegressionIndicator model() {
    return training.model(Training.FOREST_WEIGHT);
  }

  List<Scored> slower(RegressionIndicator model) {
    return slower(any -> true, each -> model.odds(each).slower());
  }

  List<Scored> slower(Predicate<MeasuredPlanPair> counted, ToDoubleFunction<MeasuredPlanPair> by) {
    return Query.outcomes(own).stream()
        .filter(counted)
        .map(each -> new Scored(by.applyAsDouble(each), each.isSlower()))
        .toList();
  }

  List<Scored> fallsShort() {
    RegressionIndicator model = model();
    return Query.outcomes(own).stream()
        .filter(Fold::isPromised)
        .map(
            each ->
                new Scored(
                    model.odds(each).fallsShort(each.promised()),
                    each.ratio() > RatioDistribution.halfOf(each.promised())))
        .toList();
  }

  /** Whether it is predicted to save what an index must save a statement. */
  static boolean isPromised(MeasuredPlanPair outcome) {
    return outcome.promised() <= 0.95;
  }
}
