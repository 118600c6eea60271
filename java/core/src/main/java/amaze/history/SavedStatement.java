package amaze.history;

import amaze.sql.NormalisedText;
import amaze.text.Digest;
import amaze.text.Json;
import amaze.workload.JsonStatementSource;
import amaze.workload.ListLengths;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A row of amaze.workload_statements. Two with the same digest are one statement, and add up. */
record SavedStatement(ObjectNode row) {
  private static final List<String> TOTALS = List.of("total_ms", "rows", "blocks");

  /** From the members that ImportedStatements describes. */
  static SavedStatement of(JsonNode given, boolean recorded, String defaultRole) {
    ObjectNode row =
        Json.object()
            .put("recorded", recorded)
            .put("role_name", text(given, "role").orElse(defaultRole))
            .put("toplevel", given.path("toplevel").asBoolean(true))
            .put("search_path", text(given, "search_path").orElse(null))
            .put(
                "queryid",
                text(given, "queryid").map(any -> given.get("queryid").asLong()).orElse(null));
    String query = text(given, "query").orElse("");
    // After a reset, pg_stat_statements may keep another spelling of the same statement.
    // One that stands for several lengths of a list may also have another queryid.
    ObjectNode identity =
        ListLengths.isMerged(given)
            ? row.deepCopy().put("queryid", given.path("shape").asText())
            : row;
    String digest =
        Digest.of(
            identity + (recorded ? "" : query) + TOTALS.stream().map(given::hasNonNull).toList());
    row.put("digest", digest)
        .put("query", query)
        .put(
            "calls",
            Math.max(1, Math.min(given.path("calls").asLong(), SavedWorkloads.MOST_CALLS)));
    TOTALS.forEach(total -> row.put(total, number(given, total).orElse(null)));
    return new SavedStatement(row);
  }

  String digest() {
    return row.path("digest").asText();
  }

  String role() {
    return row.path("role_name").asText();
  }

  boolean isRecorded() {
    return row.path("recorded").asBoolean();
  }

  SavedStatement as(String role) {
    return new SavedStatement(row.deepCopy().put("role_name", role));
  }

  SavedStatement plus(SavedStatement other) {
    ObjectNode sum =
        row.deepCopy().put("calls", row.path("calls").asLong() + other.row.path("calls").asLong());
    for (String total : TOTALS) {
      number(row, total).ifPresent(own -> sum.put(total, own + other.row.path(total).asDouble()));
    }
    return new SavedStatement(sum);
  }

  /**
   * Its text without the literals that version 0.3.0 may have stored. None for a statement that a
   * user has added, which stays as it was given.
   */
  Optional<NormalisedText> normalised() {
    return isRecorded() || Stream.of("total_ms", "queryid", "example").anyMatch(row::hasNonNull)
        ? Optional.of(JsonStatementSource.normalised(row))
        : Optional.empty();
  }

  /** With a row that is an entry for {@link ListLengths#merge}. */
  SavedStatement forPlanning(ListLengths lengths) {
    ObjectNode entry = row.deepCopy().put("role", role());
    normalised()
        .ifPresent(
            text -> {
              if (isRecorded()) {
                lengths.describe(entry, text);
              } else {
                entry.put("query", text.text());
              }
            });
    return new SavedStatement(entry);
  }

  /** A file may hold a zero byte, which no text in PostgreSQL can. */
  private static Optional<String> text(JsonNode json, String name) {
    return json.hasNonNull(name)
        ? Optional.of(json.get(name).asText().replace('\0', ' '))
        : Optional.empty();
  }

  private static Optional<Double> number(JsonNode json, String name) {
    return json.hasNonNull(name)
        ? Optional.of(Math.max(0, json.get(name).asDouble()))
        : Optional.empty();
  }
}
