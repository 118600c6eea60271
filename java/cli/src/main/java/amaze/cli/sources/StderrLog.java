package amaze.cli.sources;

import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads log_destination = stderr or syslog. An entry is a line with a severity, and the labelled
 * lines after it. Each of them goes on in lines that start with a tab.
 */
final class StderrLog {
  private static final Set<String> PARTS =
      Set.of("DETAIL", "HINT", "QUERY", "CONTEXT", "LOCATION", "STATEMENT", "BACKTRACE");
  private static final List<String> LABELS =
      List.of(
          ("LOG DETAIL ERROR STATEMENT CONTEXT HINT QUERY LOCATION BACKTRACE FATAL PANIC WARNING"
                  + " NOTICE INFO DEBUG")
              .split(" "));

  /** Other programs write "ERROR: " too, but not with the server's two spaces. */
  private static final Pattern SERVERS_LINE =
      Pattern.compile(
          "(?:"
              + String.join("|", LABELS)
              + "):  |LOG: (?:duration|statement):|\\]: \\[\\d+-\\d+\\] ");

  /** As in "postgres[4711]: [12-3] ", for the third chunk of that process's twelfth message. */
  private static final Pattern SYSLOG =
      Pattern.compile("[^\\[]{0,200}\\w\\[(\\d+)\\]: \\[\\d+(?:-(\\d+))?\\] ");

  /** What log_error_verbosity = verbose puts before a message. */
  private static final Pattern SQLSTATE = Pattern.compile("[0-9A-Z]{5}: ");

  /** Syslog mixes the chunks of entries that were written at the same time. */
  private static final int MOST_OPEN = 32;

  private final Consumer<LogEntry> entries;
  private final Map<String, Open> open = new LinkedHashMap<>();

  private StderrLog(Consumer<LogEntry> entries) {
    this.entries = entries;
  }

  /** The share of a text's lines that a server has written, of those that are not indented. */
  static double shareOfLines(String head) {
    return head.lines()
        .filter(line -> !line.isBlank() && !line.startsWith("\t") && !line.startsWith("--"))
        .mapToInt(line -> SERVERS_LINE.matcher(line).find() ? 1 : line.startsWith(" ") ? -1 : 0)
        .filter(verdict -> verdict >= 0)
        .average()
        .orElse(0);
  }

  static void read(Input input, Consumer<LogEntry> entries) throws IOException {
    StderrLog log = new StderrLog(entries);
    Lines.read(input.text(), log::add);
    List.copyOf(log.open.keySet()).forEach(log::close);
  }

  private void add(String line) {
    Matcher syslog = SYSLOG.matcher(line);
    if (line.startsWith("\t") || !line.contains("]: [") || !syslog.lookingAt()) {
      add("", line, false);
    } else {
      String text = line.substring(syslog.end()).replace("#011", "\t").replace("#015", "");
      add(syslog.group(1), text, syslog.group(2) != null && !syslog.group(2).equals("1"));
    }
  }

  private void add(String process, String line, boolean laterChunk) {
    Open entry = open.get(process);
    int colon = line.startsWith("\t") ? -1 : line.indexOf(": ");
    while (colon >= 0 && label(line, colon).isEmpty()) {
      colon = line.indexOf(": ", colon + 1);
    }
    if (colon >= 0) {
      String label = label(line, colon);
      if (!PARTS.contains(label)) {
        entry = start(process, line.substring(0, colon - label.length()), label);
      }
      if (entry != null) {
        entry.label = label;
        entry.append(line.substring(colon + 1).stripLeading());
      }
    } else if (entry != null && (line.startsWith("\t") || laterChunk)) {
      entry.append(line.startsWith("\t") ? "\n" + line.substring(1) : line);
    } else if (entry != null && line.startsWith(" ")) {
      // An editor has turned the tab into spaces. Any other line is another program's.
      entry.append("\n" + line);
    }
  }

  private static String label(String line, int colon) {
    for (String label : LABELS) {
      if (line.startsWith(label, colon - label.length())) {
        return label;
      }
    }
    return "";
  }

  private Open start(String process, String prefix, String severity) {
    close(process);
    if (open.size() == MOST_OPEN) {
      close(open.keySet().iterator().next());
    }
    LogEntry.Login login = LinePrefix.login(prefix);
    Open entry =
        new Open(
            process.isEmpty() ? login : new LogEntry.Login(process, login.role(), login.database()),
            severity);
    open.put(process, entry);
    return entry;
  }

  private void close(String process) {
    Open entry = open.remove(process);
    if (entry != null) {
      String message = entry.part(entry.severity);
      Matcher state = SQLSTATE.matcher(message);
      entries.accept(
          new LogEntry(
              entry.login,
              entry.severity,
              state.lookingAt() ? message.substring(state.end()) : message,
              entry.part("DETAIL"),
              entry.part("CONTEXT"),
              entry.part("STATEMENT")));
    }
  }

  /** An entry of which more lines may follow. */
  private static final class Open {
    final LogEntry.Login login;
    final String severity;
    final Map<String, StringBuilder> parts = new HashMap<>();
    String label;

    Open(LogEntry.Login login, String severity) {
      this.login = login;
      this.severity = severity;
      this.label = severity;
    }

    void append(String text) {
      StringBuilder part = parts.computeIfAbsent(label, any -> new StringBuilder());
      part.append(text, 0, Math.min(text.length(), Lines.LONGEST - part.length()));
    }

    String part(String name) {
      StringBuilder part = parts.get(name);
      return part == null ? "" : part.toString();
    }
  }
}
