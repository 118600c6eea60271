package amaze.lab;

import amaze.indicator.MeasuredPlanPair;
import amaze.indicator.RatioDistribution;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** One database's outcomes, as a model that was trained on the others scores them. */
record Fold(List<Query> own, List<Query> others, Training model, List<RatioDistribution> odds) {
  /** A saving counts as promised where the time should fall to this share. */
  private static final double PROMISE = 0.8;

  static List<Fold> all(NodeFeatureSet featureSet, List<Query> queries, long seed) {
    return queries.stream().map(Query::site).distinct().toList().parallelStream()
        .map(site -> of(site, featureSet, queries, seed))
        .toList();
  }

  static Fold of(String site, NodeFeatureSet featureSet, List<Query> queries, long seed) {
    List<Query> own = queries.stream().filter(query -> query.site().equals(site)).toList();
    List<Query> others = queries.stream().filter(query -> !query.site().equals(site)).toList();
    Training model = new Training(featureSet, others, seed);
    return new Fold(own, others, model, model.odds(own, Training.FOREST_SAY));
  }

  /** With another weight for the forest. */
  Fold with(double say) {
    return new Fold(own, others, model, model.odds(own, say));
  }

  String site() {
    return own.get(0).site();
  }

  List<MeasuredPlanPair> learned() {
    return Query.outcomes(others);
  }

  List<MeasuredPlanPair> outcomes() {
    return Query.outcomes(own);
  }

  List<Scored> slower() {
    return slower(any -> true);
  }

  /** Among those that amaze would advise. */
  List<Scored> slowerThoughPromised() {
    return slower(Fold::isPromised);
  }

  List<Scored> slowerBy(ToDoubleFunction<MeasuredPlanPair> baseline) {
    return outcomes().stream()
        .map(each -> new Scored(baseline.applyAsDouble(each), each.isSlower()))
        .toList();
  }

  List<Scored> fallsShort() {
    return scored(
        Fold::isPromised,
        (outcome, its) ->
            new Scored(
                its.fallsShort(outcome.promised()),
                outcome.ratio() > RatioDistribution.halfOf(outcome.promised())));
  }

  private List<Scored> slower(Predicate<MeasuredPlanPair> counted) {
    return scored(counted, (outcome, its) -> new Scored(its.slower(), outcome.isSlower()));
  }

  private List<Scored> scored(
      Predicate<MeasuredPlanPair> counted,
      BiFunction<MeasuredPlanPair, RatioDistribution, Scored> score) {
    List<MeasuredPlanPair> outcomes = outcomes();
    return IntStream.range(0, outcomes.size())
        .filter(i -> counted.test(outcomes.get(i)))
        .mapToObj(i -> score.apply(outcomes.get(i), odds.get(i)))
        .toList();
  }

  private static boolean isPromised(MeasuredPlanPair outcome) {
    return outcome.promised() <= PROMISE;
  }
}
