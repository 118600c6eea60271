package amaze.apply;

import amaze.catalog.Bytes;
import amaze.history.History;
import amaze.history.TableFingerprint;
import amaze.index.Index;
import amaze.index.unused.BuiltIndex;
import amaze.text.Json;
import amaze.workload.Statement;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;

/**
 * A drop that a run has advised.
 *
 * @param basis what was true of the index then, and the indexes that must stay
 */
public record PlannedDrop(long runId, String table, String name, Bytes size, JsonNode basis)
    implements Journal.Subject {
  /** An index without which another may not go. A new one is known by what it holds. */
  public record Need(String table, String name, String ddl, boolean isNew) {}

  /** From a row of amaze.run_existing_indexes or amaze.drops. */
  static PlannedDrop of(JsonNode row) {
    return new PlannedDrop(
        row.path("run_id").asLong(),
        row.path("table_name").asText(),
        row.path("index_name").asText(),
        new Bytes(row.path("size_bytes").asLong()),
        row.path("basis"));
  }

  static List<PlannedDrop> ofRun(History history, long runId) {
    return history.read(History.Part.EXISTING, Optional.of(runId)).stream()
        .filter(row -> row.path("action").asText().equals("drop"))
        .map(PlannedDrop::of)
        .toList();
  }

  /**
   * The column basis of its row.
   *
   * @param needless whether it is invalid or an exact duplicate, so that its use does not matter
   * @param probed whether the planner may scan it for a column's minimum or maximum
   * @param readers the statements whose plans have it
   */
  public static ObjectNode basis(
      BuiltIndex index,
      Optional<Index> definition,
      boolean needless,
      boolean probed,
      List<Statement> readers,
      List<Need> needs) {
    ObjectNode basis =
        Json.object()
            .put("oid", index.oid())
            .put("definition", index.definition())
            .put("valid", index.isValid())
            .put("scans", index.scans())
            .put("entries_read", index.entriesRead())
            .put("needless", needless)
            .put("probed", probed)
            .put("is_read", !readers.isEmpty());
    definition.ifPresent(its -> basis.set("table_state", TableFingerprint.of(its)));
    ArrayNode queryIds = basis.putArray("queryids");
    readers.stream().flatMap(reader -> reader.queryId().stream()).distinct().forEach(queryIds::add);
    ArrayNode array = basis.putArray("needs");
    needs.forEach(
        need ->
            array
                .addObject()
                .put("table", need.table)
                .put("name", need.name)
                .put("ddl", need.ddl)
                .put("new", need.isNew));
    return basis;
  }

  List<Need> needs() {
    return basis
        .path("needs")
        .valueStream()
        .map(
            need ->
                new Need(
                    need.path("table").asText(),
                    need.path("name").asText(),
                    need.path("ddl").asText(),
                    need.path("new").asBoolean()))
        .toList();
  }

  /** With the indexes that were found to do what it needs. */
  PlannedDrop needing(List<BuiltIndex> found) {
    ObjectNode changed = basis.deepCopy();
    ArrayNode array = changed.putArray("needs");
    found.forEach(
        index ->
            array
                .addObject()
                .put("table", index.table())
                .put("name", index.name())
                .put("ddl", index.definition()));
    return new PlannedDrop(runId, table, name, size, changed);
  }

  public boolean wasReadBy(long queryId) {
    return basis.path("queryids").valueStream().anyMatch(id -> id.asLong() == queryId);
  }

  /** Whether it goes only because no known statement reads it, so that no index takes over. */
  boolean isOnlyUnread() {
    return !basis.path("is_read").asBoolean()
        && !basis.path("needless").asBoolean()
        && needs().isEmpty();
  }

  boolean wasValid() {
    return basis.path("valid").asBoolean();
  }

  boolean isAbout(String otherTable, String otherName) {
    return table.equals(otherTable) && name.equals(otherName);
  }
}
