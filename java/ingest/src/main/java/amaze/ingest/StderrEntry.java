package amaze.ingest;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An entry of a stderr log or of syslog, of which more lines may follow. */
final class StderrEntry {
  /** What log_error_verbosity = verbose puts before a message. */
  private static final Pattern SQLSTATE = Pattern.compile("[0-9A-Z]{5}: ");

  private record Chunk(String label, String text) {}

  private final String prefix;
  private final LogEntry.Login login;
  private final String severity;
  private final Map<String, StringBuilder> parts = new HashMap<>();

  /** Chunks of syslog that have come before their turn. */
  private final Map<Integer, Chunk> early = new HashMap<>();

  private String label;
  private int nextChunk = 2;
  private int size;
  private boolean uncertain;

  StderrEntry(String prefix, LogEntry.Login login, String severity) {
    this.prefix = prefix;
    this.login = login;
    this.severity = severity;
    this.label = severity;
    this.size = prefix.length();
  }

  /** What stands before the severity in its first line. */
  String prefix() {
    return prefix;
  }

  String session() {
    return login.session();
  }

  /** The characters that it has been given. */
  int size() {
    return size;
  }

  /**
   * @param newLabel that of the part which the text starts, or empty if the last part goes on
   * @param chunk the number that syslog has given the line, or 0
   */
  void add(String newLabel, String text, int chunk) {
    if (size > 2 * Lines.LONGEST) {
      return;
    }
    size += text.length();
    if (chunk == 0) {
      append(new Chunk(newLabel, text));
    } else if (chunk >= nextChunk) {
      early.put(chunk, new Chunk(newLabel, text));
      for (Chunk next = early.remove(nextChunk); next != null; next = early.remove(++nextChunk)) {
        append(next);
      }
    }
  }

  private void append(Chunk chunk) {
    label = chunk.label().isEmpty() ? label : chunk.label();
    StringBuilder part = parts.computeIfAbsent(label, any -> new StringBuilder());
    part.append(chunk.text(), 0, Math.min(chunk.text().length(), Lines.LONGEST - part.length()));
  }

  /** The last characters of the part that is being read. */
  String ending() {
    StringBuilder part = parts.getOrDefault(label, new StringBuilder());
    return part.substring(Math.max(0, part.length() - 40));
  }

  /** For a line that may or may not belong to it. That only matters in the message itself. */
  void markUncertain() {
    uncertain |= label.equals(severity);
  }

  boolean isUncertain() {
    return uncertain;
  }

  boolean lacksChunks() {
    return !early.isEmpty();
  }

  LogEntry finish() {
    String message = part(severity);
    Matcher state = SQLSTATE.matcher(message);
    return new LogEntry(
        login,
        severity,
        state.lookingAt() ? message.substring(state.end()) : message,
        part("DETAIL"),
        part("CONTEXT"),
        part("STATEMENT"));
  }

  private String part(String name) {
    StringBuilder part = parts.get(name);
    return part == null ? "" : part.toString();
  }
}
