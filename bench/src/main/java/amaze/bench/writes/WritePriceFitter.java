package amaze.bench.writes;

import amaze.whatif.writes.WriteOperation;
import amaze.whatif.writes.WritePrices;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Least squares of the relative errors, with no price below zero, by coordinate descent. */
final class WritePriceFitter {
  /** Added to each row's measured cost before dividing by it: less than this is noise. */
  private static final double NOISE_NANOSECONDS = 500;

  private static final double NOISE_BYTES = 20;
  private static final int ROUNDS = 20_000;

  private WritePriceFitter() {}

  static WritePrices fit(List<Observation> observations) {
    List<WriteOperation> logged =
        Stream.of(WriteOperation.values()).filter(WriteOperation::writesWal).toList();
    return new WritePrices(
        fit(
            observations,
            List.of(WriteOperation.values()),
            Observation::addedNanoseconds,
            NOISE_NANOSECONDS),
        fit(observations, logged, Observation::addedWal, NOISE_BYTES));
  }

  private static Map<WriteOperation, Double> fit(
      List<Observation> observations,
      List<WriteOperation> operations,
      ToDoubleFunction<Observation> measured,
      double noise) {
    ToDoubleFunction<Observation> scale = each -> Math.abs(measured.applyAsDouble(each)) + noise;
    double[] residuals =
        observations.stream()
            .mapToDouble(each -> measured.applyAsDouble(each) / scale.applyAsDouble(each))
            .toArray();
    Map<WriteOperation, double[]> counts = new EnumMap<>(WriteOperation.class);
    for (WriteOperation operation : operations) {
      counts.put(
          operation,
          observations.stream()
              .mapToDouble(each -> each.work().count(operation) / scale.applyAsDouble(each))
              .toArray());
    }
    Map<WriteOperation, Double> prices = new EnumMap<>(WriteOperation.class);
    for (int round = 0; round < ROUNDS; round++) {
      counts.forEach(
          (operation, column) ->
              prices.put(
                  operation, improve(prices.getOrDefault(operation, 0.0), column, residuals)));
    }
    return prices;
  }

  /** The best price while the others stay. It updates the residuals. */
  private static double improve(double price, double[] counts, double[] residuals) {
    double slope = 0;
    double square = 0;
    for (int i = 0; i < counts.length; i++) {
      slope += counts[i] * residuals[i];
      square += counts[i] * counts[i];
    }
    double better = square > 0 ? Math.max(0, price + slope / square) : 0;
    for (int i = 0; i < counts.length; i++) {
      residuals[i] -= (better - price) * counts[i];
    }
    return better;
  }
}
