package amaze.whatif.writes;

import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** What each {@link WriteOperation} takes, in time and in WAL. "make write-prices" fits them. */
public record WritePrices(
    Map<WriteOperation, Double> nanoseconds, Map<WriteOperation, Double> walBytes) {
  public static final WritePrices SHIPPED =
      read(Json.parse(Resources.text(WritePrices.class, "prices.json")));

  public double milliseconds(WriteWork work) {
    return work.price(nanoseconds) / 1e6;
  }

  public double walBytes(WriteWork work) {
    return work.price(walBytes);
  }

  /** As prices.json holds them, with two significant digits. */
  public ObjectNode json() {
    ObjectNode json = Json.object();
    json.set("nanoseconds", json(nanoseconds));
    return json.set("wal_bytes", json(walBytes));
  }

  private static ObjectNode json(Map<WriteOperation, Double> prices) {
    ObjectNode json = Json.object();
    prices.forEach(
        (operation, price) ->
            json.put(
                operation.name().toLowerCase(Locale.ROOT),
                new BigDecimal(price, new MathContext(2)).doubleValue()));
    return json;
  }

  private static WritePrices read(JsonNode json) {
    return new WritePrices(
        prices(json.required("nanoseconds")), prices(json.required("wal_bytes")));
  }

  private static Map<WriteOperation, Double> prices(JsonNode json) {
    Map<WriteOperation, Double> prices = new EnumMap<>(WriteOperation.class);
    json.forEachEntry(
        (name, price) ->
            prices.put(WriteOperation.valueOf(name.toUpperCase(Locale.ROOT)), price.doubleValue()));
    return prices;
  }
}
