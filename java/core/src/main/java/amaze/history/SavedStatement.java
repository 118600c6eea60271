package amaze.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.text.Json;
import amaze.workload.Statement;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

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
    String digest =
        digest(row + (recorded ? "" : query) + TOTALS.stream().map(given::hasNonNull).toList());
    row.put("digest", digest)
        .put("query", query)
        .put(
            "calls", Math.max(1, Math.min(given.path("calls").asLong(), SavedWorkloads.MOST_CALLS)))
        .put("example", text(given, "example").orElse(null));
    TOTALS.forEach(total -> row.put(total, number(given, total).orElse(null)));
    return new SavedStatement(row);
  }

  static String digest(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException(impossible);
    }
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
        row.deepCopy()
            .put("calls", row.path("calls").asLong() + other.row.path("calls").asLong())
            .put("example", text(other.row, "example").or(() -> text(row, "example")).orElse(null));
    for (String total : TOTALS) {
      number(row, total).ifPresent(own -> sum.put(total, own + other.row.path(total).asDouble()));
    }
    return new SavedStatement(sum);
  }

  Statement statement() {
    return new Statement(
        row.path("query").asText(),
        role(),
        row.path("calls").asLong(),
        number(row, "total_ms")
            .map(
                milliseconds ->
                    new Statement.Measured(
                        text(row, "queryid").map(Long::parseLong),
                        milliseconds,
                        number(row, "rows"),
                        number(row, "blocks"),
                        !row.path("toplevel").asBoolean())),
        text(row, "search_path"),
        text(row, "example"));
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
