package amaze.lab;

import amaze.cost.PlanWork;
import amaze.cost.Prices;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * How far a cost model is off on one database.
 *
 * @param saving the mean error of a predicted saving, in percentage points
 * @param choice the points of saving that are lost by taking each query's plan that is predicted
 *     best
 * @param time the factor by which a query's time is misjudged, as a geometric mean
 * @param executedTime the same with the rows that were counted in its execution
 * @param rows the same for the rows of joins and aggregates
 */
record PredictionError(
    double saving, double choice, double time, double executedTime, double rows) {
  /** A way to predict the ratio of times. */
  interface Predictor {
    double ratio(PricedQuery query, PricedQuery.Change change);
  }

  static final String COLUMNS = "Saving | Choice | Time | Time with true rows | Rows";

  static PredictionError of(List<PricedQuery> queries, Prices prices) {
    Predictor predictor =
        (query, change) -> query.predictedRatio(change, query.model().with(prices));
    return new PredictionError(
        saving(queries, predictor),
        choice(queries, predictor),
        time(queries, prices, PricedQuery::today),
        time(queries, prices, PricedQuery::executed),
        Math.exp(
            mean(
                queries.stream().flatMap(query -> query.rowErrors().stream()).toList(),
                error -> error)));
  }

  static PredictionError mean(List<PredictionError> all) {
    return new PredictionError(
        mean(all, PredictionError::saving),
        mean(all, PredictionError::choice),
        mean(all, PredictionError::time),
        mean(all, PredictionError::executedTime),
        mean(all, PredictionError::rows));
  }

  static double saving(List<PricedQuery> queries, Predictor predictor) {
    return 100
        * queries.stream()
            .flatMapToDouble(
                query ->
                    query.changes().stream()
                        .mapToDouble(
                            change -> Math.abs(predictor.ratio(query, change) - change.ratio())))
            .average()
            .orElse(0);
  }

  static double choice(List<PricedQuery> queries, Predictor predictor) {
    return 100
        * mean(
            queries,
            query -> {
              PricedQuery.Change best =
                  Collections.min(
                      query.changes(),
                      Comparator.comparingDouble(change -> predictor.ratio(query, change)));
              double reached = predictor.ratio(query, best) < 1 ? best.ratio() : 1;
              return reached
                  - query.changes().stream()
                      .mapToDouble(PricedQuery.Change::ratio)
                      .reduce(1, Math::min);
            });
  }

  String cells() {
    return String.format(
        Locale.ROOT, "%.2f | %.2f | %.3f | %.3f | %.3f", saving, choice, time, executedTime, rows);
  }

  static <T> double mean(List<T> all, ToDoubleFunction<T> figure) {
    return all.stream().mapToDouble(figure).average().orElse(0);
  }

  private static double time(
      List<PricedQuery> queries, Prices prices, Function<PricedQuery, PlanWork> plan) {
    return Math.exp(
        mean(
            queries,
            query ->
                Math.abs(
                    Math.log(
                        query.model().with(prices).milliseconds(plan.apply(query))
                            / query.milliseconds()))));
  }
}
