package amaze.apply;

import amaze.catalog.Bytes;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;

/**
 * A row of amaze.run_indexes or amaze.held_indexes.
 *
 * @param ddl which tells it from the run's other rows
 * @param needs the names of the other rows without which it should not be built
 */
record RunRow(
    long runId,
    String table,
    String name,
    String ddl,
    Bytes size,
    Optional<Double> savingPercent,
    List<String> needs,
    JsonNode tableState)
    implements Journal.Subject {
  static RunRow of(JsonNode row) {
    return new RunRow(
        row.path("run_id").asLong(),
        row.path("table_name").asText(),
        row.path("index_name").asText(),
        row.path("ddl").asText(),
        new Bytes(row.path("size_bytes").asLong()),
        Optional.of(row.path("saving_pct")).filter(JsonNode::isNumber).map(JsonNode::asDouble),
        Json.texts(row.path("needs")),
        row.path("table_state"));
  }
}
