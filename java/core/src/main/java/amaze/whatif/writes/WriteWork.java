package amaze.whatif.writes;

import java.util.EnumMap;
import java.util.Map;

/** How often each {@link WriteOperation} is done. */
public final class WriteWork {
  private final Map<WriteOperation, Double> counts = new EnumMap<>(WriteOperation.class);

  public WriteWork add(WriteOperation operation, double count) {
    counts.merge(operation, count, Double::sum);
    return this;
  }

  public WriteWork add(WriteWork other, double times) {
    other.counts.forEach((operation, count) -> add(operation, times * count));
    return this;
  }

  public double count(WriteOperation operation) {
    return counts.getOrDefault(operation, 0.0);
  }

  /** The sum of each count times its price. */
  double price(Map<WriteOperation, Double> prices) {
    double sum = 0;
    for (Map.Entry<WriteOperation, Double> count : counts.entrySet()) {
      sum += count.getValue() * prices.getOrDefault(count.getKey(), 0.0);
    }
    return sum;
  }

  @Override
  public String toString() {
    return counts.toString();
  }
}
