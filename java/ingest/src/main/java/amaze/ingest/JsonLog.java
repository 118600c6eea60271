package amaze.ingest;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/** Reads log_destination = jsonlog: one object a line. */
final class JsonLog {
  private JsonLog() {}

  static boolean isIn(String head) {
    // The first entry can be longer than the head.
    return (head.startsWith("{\"timestamp\":") && head.contains("\"error_severity\":"))
        || head.lines()
            .limit(20)
            .anyMatch(line -> Json.tryParse(line).flatMap(JsonLog::entry).isPresent());
  }

  static Optional<LogEntry> entry(JsonNode json) {
    if (!json.has("error_severity") || json.has("user_name") || json.has("process_id")) {
      return Optional.empty();
    }
    return Optional.of(
        new LogEntry(
            new LogEntry.Login(
                text(json, json.has("session_id") ? "session_id" : "pid"),
                text(json, "user"),
                text(json, "dbname")),
            text(json, "error_severity"),
            text(json, "message"),
            text(json, "detail"),
            text(json, "context"),
            text(json, "statement")));
  }

  private static String text(JsonNode json, String name) {
    return json.hasNonNull(name) ? json.get(name).asText() : "";
  }
}
