package amaze.ingest;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the session, role and database in a log_line_prefix, without knowing the setting. */
final class LinePrefix {
  /** %m, %t, %s, %n and syslog's time, whose numbers are no process id. */
  private static final Pattern TIME =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?(?: [A-Z]{2,5}| ?[-+]\\d\\d(?::?\\d\\d)?)?|\\d{10}\\.\\d{3}|[A-Z][a-z]{2} [ \\d]\\d \\d\\d:\\d\\d:\\d\\d");

  /**
   * %p in brackets, %c, %p with a label, a process in syslog's tag, and a number that is no address
   * or port. The tag comes late, because it may name the postmaster or a container's monitor.
   */
  private static final List<Pattern> SESSION =
      List.of(
          Pattern.compile("\\[(?<!\\w\\[)(?!1\\]) *(\\d+) *\\]"),
          Pattern.compile("\\b(\\p{XDigit}{8}\\.\\p{XDigit}{1,8})\\b"),
          Pattern.compile("(?i)\\b(?:pid|proc|process)[=:] ?\"?(\\d+)"),
          Pattern.compile("\\[(?:\\w+\\.)?(\\d+)\\]"),
          Pattern.compile("(?<![\\w./]|\\w\\(|\\d-)(\\d{2,7})(?![\\w./])"));

  private static final String NAME = "(\\[unknown\\]|[^\\s,;:|=\\[\\]()<>{}\"']+)";
  private static final Pattern ROLE = Pattern.compile("\\b(?:user|usr|username|u)=\"?" + NAME);
  private static final Pattern DATABASE = Pattern.compile("\\b(?:db|database|dbname|d)=\"?" + NAME);

  /** %u@%d. In %u@%h, what follows the sign is an address. */
  private static final Pattern BOTH = Pattern.compile(NAME + "@(?![\\d.]{7}|localhost\\b)" + NAME);

  /** A systemd unit such as postgresql@15-main.service, which is no role and no database. */
  private static final Pattern UNIT =
      Pattern.compile("(?<!\\S)[\\w-]+@(?:[\\w.-]+\\.service|\\d+-[\\w-]+)(?=\\[)");

  private static final int LONGEST = 500;

  private static final int MOST_LOGINS = 500;

  /** By what follows the time at a prefix's start, which is the same on a session's every line. */
  private final Map<String, LogEntry.Login> logins = new HashMap<>();

  /** As {@link #login}, but quicker over the lines of one log. */
  LogEntry.Login read(String prefix) {
    if (prefix.length() > LONGEST) {
      return login(prefix);
    }
    if (logins.size() > MOST_LOGINS) {
      logins.clear();
    }
    Matcher time = TIME.matcher(prefix);
    return logins.computeIfAbsent(
        time.lookingAt() ? prefix.substring(time.end()) : prefix, LinePrefix::login);
  }

  static LogEntry.Login login(String prefix) {
    String text = prefix.length() > LONGEST ? prefix.substring(0, LONGEST) : prefix;
    text = TIME.matcher(text).replaceAll("");
    text = text.contains("]: ") ? UNIT.matcher(text).replaceFirst("unit") : text;
    String role = text.contains("=") ? find(ROLE, text) : "";
    String database = text.contains("=") ? find(DATABASE, text) : "";
    Matcher both = BOTH.matcher(text);
    if (role.isEmpty() && database.isEmpty() && text.contains("@") && both.find()) {
      role = both.group(1);
      database = both.group(2);
    }
    String session = "";
    for (int i = 0; i < SESSION.size() && session.isEmpty(); i++) {
      session = find(SESSION.get(i), text);
    }
    return new LogEntry.Login(session, known(role), known(database));
  }

  private static String find(Pattern pattern, String text) {
    Matcher matcher = pattern.matcher(text);
    return matcher.find() ? matcher.group(1) : "";
  }

  private static String known(String name) {
    return name.equals("[unknown]") ? "" : name;
  }
}
