package amaze.lab;

import amaze.cost.Operation;
import amaze.cost.Prices;
import amaze.cost.TimeModel;
import java.util.List;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.commons.math3.fitting.leastsquares.LeastSquaresBuilder;
import org.apache.commons.math3.fitting.leastsquares.LevenbergMarquardtOptimizer;

/**
 * Fits prices so that each query's time, and each ratio of two of its times, are predicted well. It
 * works on logarithms, where prices stay positive and errors are factors.
 */
final class PriceFitter {
  /** Past this error a plan's weight stops growing, as in Huber's loss: its rows were misjudged. */
  private static final double OUTLIER = 0.2;

  /** Added to each ratio, since a saving of 99.9% is hardly more than one of 99%. */
  private static final double RATIO_FLOOR = 0.1;

  /**
   * No write is timed, and no read from disk. Fitted, the last would stand in for underestimated
   * rows.
   */
  private static final Set<Operation> NOT_FITTED =
      Set.of(Operation.WRITTEN_ROW, Operation.INDEX_SCAN_COST);

  private static final double STEP = 1e-4;

  private final List<PricedQuery> queries;
  private final List<Operation> fitted;

  private PriceFitter(List<PricedQuery> queries) {
    this.queries = queries;
    this.fitted =
        Stream.of(Operation.values()).filter(operation -> !NOT_FITTED.contains(operation)).toList();
  }

  /** Of the shipped prices, it takes only those that are not fitted. */
  static Prices fit(List<PricedQuery> queries) {
    return new PriceFitter(queries).fit();
  }

  private Prices fit() {
    double[] start = fitted.stream().mapToDouble(PriceFitter::usual).toArray();
    return prices(
        new LevenbergMarquardtOptimizer()
            .withCostRelativeTolerance(1e-5)
            .optimize(
                new LeastSquaresBuilder()
                    .start(start)
                    .model(this::residuals, this::jacobian)
                    .target(new double[residuals(start).length])
                    .maxIterations(1000)
                    .maxEvaluations(1000)
                    .build())
            .getPoint()
            .toArray());
  }

  /**
   * The order of magnitude at which a price starts, and near which it stays where few plans tell.
   */
  private static double usual(Operation operation) {
    return Math.log(
        operation == Operation.CALL
            ? 50_000
            : operation.name().matches(".*_(COST|PAGE)") ? 2000 : 100);
  }

  private Prices prices(double[] logarithms) {
    return new Prices(
        operation ->
            fitted.contains(operation)
                ? Math.exp(logarithms[fitted.indexOf(operation)])
                : Prices.SHIPPED.nanoseconds(operation));
  }

  private double[] residuals(double[] logarithms) {
    Prices prices = prices(logarithms);
    DoubleStream.Builder residuals = DoubleStream.builder();
    for (PricedQuery query : queries) {
      TimeModel model = query.model().with(prices);
      residuals.add(robust(model.milliseconds(query.today()) / query.milliseconds()));
      for (PricedQuery.Change change : query.changes()) {
        residuals.add(
            robust(
                (query.predictedRatio(change, model) + RATIO_FLOOR)
                    / (change.ratio() + RATIO_FLOOR)));
      }
    }
    for (int i = 0; i < logarithms.length; i++) {
      residuals.add(logarithms[i] - usual(fitted.get(i)));
    }
    return residuals.build().toArray();
  }

  private double[][] jacobian(double[] logarithms) {
    double[] here = residuals(logarithms);
    double[][] slopes = new double[here.length][logarithms.length];
    for (int i = 0; i < logarithms.length; i++) {
      double[] moved = logarithms.clone();
      moved[i] += STEP;
      double[] there = residuals(moved);
      for (int row = 0; row < here.length; row++) {
        slopes[row][i] = (there[row] - here[row]) / STEP;
      }
    }
    return slopes;
  }

  /** The square of the result is the pseudo-Huber loss of the factor's logarithm. */
  private static double robust(double factor) {
    double error = Math.log(factor);
    return Math.signum(error)
        * Math.sqrt(2 * OUTLIER * (Math.sqrt(error * error + OUTLIER * OUTLIER) - OUTLIER));
  }
}
