package amaze.lab;

import amaze.regression.Odds;
import amaze.regression.Outcome;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** One database's outcomes, as a model that was trained on the others scores them. */
record Fold(String site, List<Outcome> learned, List<Outcome> outcomes, List<Odds> odds) {
  /** A saving counts as promised where the time should fall to this share. */
  private static final double PROMISE = 0.8;

  static List<Fold> all(View view, List<Query> queries, long seed) {
    return queries.stream().map(Query::site).distinct().toList().parallelStream()
        .map(
            site -> {
              List<Query> own =
                  queries.stream().filter(query -> query.site().equals(site)).toList();
              List<Query> others =
                  queries.stream().filter(query -> !query.site().equals(site)).toList();
              return new Fold(
                  site,
                  Query.outcomes(others),
                  Query.outcomes(own),
                  new Training(view, others, seed).odds(own));
            })
        .toList();
  }

  List<Scored> slower() {
    return slower(any -> true);
  }

  /** Among those that amaze would advise. */
  List<Scored> slowerThoughPromised() {
    return slower(Fold::isPromised);
  }

  List<Scored> slowerBy(ToDoubleFunction<Outcome> baseline) {
    return outcomes.stream()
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
    return IntStream.range(0, outcomes.size())
        .filter(i -> counted.test(outcomes.get(i)))
        .mapToObj(i -> score.apply(outcomes.get(i), odds.get(i)))
        .toList();
  }

  private static boolean isPromised(Outcome outcome) {
    return outcome.promised() <= PROMISE;
  }
}
