package amaze.cost;

import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** The nanoseconds that each {@link Operation} takes on cached data. "make prices" fits them. */
@SuppressWarnings("EnumOrdinal") // an array, since each node of each plan is priced
public final class Prices {
  public static final Prices SHIPPED =
      read(Json.parse(Resources.text(Prices.class, "prices.json")));

  private final Operation[] operations = Operation.values();
  private final double[] nanoseconds;

  public Prices(ToDoubleFunction<Operation> priceOf) {
    nanoseconds = Arrays.stream(operations).mapToDouble(priceOf).toArray();
  }

  public double nanoseconds(Operation operation) {
    return nanoseconds[operation.ordinal()];
  }

  public double milliseconds(Operation operation, double count) {
    return count * nanoseconds(operation) / 1e6;
  }

  public double milliseconds(Work work) {
    double sum = 0;
    for (Operation operation : operations) {
      sum += milliseconds(operation, work.count(operation));
    }
    return sum;
  }

  /** Of reading a table once, with no filter. */
  public double seqScan(double pages, double rows) {
    return milliseconds(Operation.SEQUENTIAL_PAGE, pages)
        + milliseconds(Operation.SEQUENTIAL_ROW, rows);
  }

  /** As prices.json holds them, with two significant digits. */
  public ObjectNode json() {
    ObjectNode json = Json.object();
    for (Operation operation : operations) {
      json.put(
          key(operation), new BigDecimal(nanoseconds(operation), new MathContext(2)).longValue());
    }
    return json;
  }

  private static Prices read(JsonNode json) {
    return new Prices(operation -> json.required(key(operation)).doubleValue());
  }

  private static String key(Operation operation) {
    return operation.name().toLowerCase(Locale.ROOT);
  }
}
