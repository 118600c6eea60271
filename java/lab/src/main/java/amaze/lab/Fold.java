package amaze.lab;

import amaze.regression.Odds;
import amaze.regression.Outcome;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** One database's outcomes, as a model that was trained on the others scores them. */
record Fold(List<Query> own, List<Query> others, Training model, List<Odds> odds) {
  /** A saving counts as promised where the time should fall to this share. */
  private static final double PROMISE = 0.8;

  static List<Fold> all(View view, List<Query> queries, long seed) {
    return queries.stream().map(Query::site).distinct().toList().parallelStream()
        .map(site -> of(site, view, queries, seed))
        .toList();
  }

  static Fold of(String site, View view, List<Query> queries, long seed) {
    List<Query> own = queries.stream().filter(query -> query.site().equals(site)).toList();
    List<Query> others = queries.stream().filter(query -> !query.site().equals(site)).toList();
    Training model = new Training(view, others, seed);
    return new Fold(own, others, model, model.odds(own, Training.FOREST_SAY));
  }

  /** With another share of the say for the forest. */
  Fold with(double say) {
    return new Fold(own, others, model, model.odds(own, say));
  }

  String site() {
    return own.get(0).site();
  }

  List<Outcome> learned() {
    return Query.outcomes(others);
  }

  List<Outcome> outcomes() {
    return Query.outcomes(own);
  }

  List<Scored> slower() {
    return slower(any -> true);
  }

  /** Among those that amaze would advise. */
  List<Scored> slowerThoughPromised() {
    return slower(Fold::isPromised);
  }

  List<Scored> slowerBy(ToDoubleFunction<Outcome> baseline) {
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
                outcome.ratio() > Odds.halfOf(outcome.promised())));
  }

  private List<Scored> slower(Predicate<Outcome> counted) {
    return scored(counted, (outcome, its) -> new Scored(its.slower(), outcome.isSlower()));
  }

  private List<Scored> scored(Predicate<Outcome> counted, BiFunction<Outcome, Odds, Scored> score) {
    List<Outcome> outcomes = outcomes();
    return IntStream.range(0, outcomes.size())
        .filter(i -> counted.test(outcomes.get(i)))
        .mapToObj(i -> score.apply(outcomes.get(i), odds.get(i)))
        .toList();
  }

  private static boolean isPromised(Outcome outcome) {
    return outcome.promised() <= PROMISE;
  }
}
