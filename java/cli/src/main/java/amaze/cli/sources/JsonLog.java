package amaze.cli.sources;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads log_destination = jsonlog: one object a line. */
final class JsonLog {
  private JsonLog() {}

  static boolean isIn(String head) {
    // The first entry can be longer than the head.
    return (head.startsWith("{\"timestamp\":") && head.contains("\"error_severity\":"))
        || head.lines().limit(20).anyMatch(line -> entry(line).isPresent());
  }

  static void read(Input input, Consumer<LogEntry> entries, Consumer<Omission> omissions)
      throws IOException {
    Lines.read(
        input.text(),
        line -> {
          if (!line.isBlank()) {
            Omission why = line.length() < Lines.LONGEST ? Omission.DAMAGED : Omission.TOO_LONG;
            entry(line).ifPresentOrElse(entries, () -> omissions.accept(why));
          }
        });
  }

  /** What stands before the object is a byte-order mark, or the prefix of a log shipper. */
  private static Optional<LogEntry> entry(String line) {
    return Json.tryParse(line.substring(Math.max(0, line.indexOf('{'))))
        .filter(json -> json.has("error_severity"))
        .map(
            json ->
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
