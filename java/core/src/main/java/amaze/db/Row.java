package amaze.db;

import static java.util.Objects.requireNonNull;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** One row of a result, with every value as PostgreSQL's text. A NULL is absent. */
public record Row(Map<String, String> values) {
  /** With another value in one column. */
  public Row with(String column, Object value) {
    Map<String, String> changed = new HashMap<>(values);
    changed.put(column, value.toString());
    return new Row(changed);
  }

  public Optional<String> optional(String column) {
    return Optional.ofNullable(values.get(column));
  }

  public String text(String column) {
    return requireNonNull(values.get(column), column);
  }

  public long integer(String column) {
    return Long.parseLong(text(column));
  }

  public double number(String column) {
    return Double.parseDouble(text(column));
  }

  public boolean isTrue(String column) {
    return optional(column).filter(value -> value.startsWith("t")).isPresent();
  }

  /** From microseconds since 1970. */
  public Instant instant(String column) {
    return Instant.EPOCH.plus(integer(column), ChronoUnit.MICROS);
  }

  public JsonNode json(String column) {
    return Json.parse(optional(column).orElse("null"));
  }
}
