package amaze.cli.sources;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the session, role and database in a log_line_prefix, without knowing the setting. */
final class LinePrefix {
  /** %m, %t, %s and %n, whose numbers are no process id. */
  private static final Pattern TIME =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?(?: [A-Z]{2,5}| ?[-+]\\d\\d(?::?\\d\\d)?)?|\\d{10}\\.\\d{3}");

  /** %p in brackets, %c, %p with a label or with %l, and a number that is no address or port. */
  private static final List<Pattern> SESSION =
      List.of(
          Pattern.compile("\\[ *(\\d+) *\\]"),
          Pattern.compile("\\b(\\p{XDigit}{8}\\.\\p{XDigit}{1,8})\\b"),
          Pattern.compile("(?i)\\b(?:pid|proc|process)[=:] ?(\\d+)"),
          Pattern.compile("(?<![\\w./]|\\w\\(|\\d-)(\\d{2,7})(?![\\w./])"));

  private static final String NAME = "(\\[unknown\\]|[^\\s,;:|=\\[\\]()<>{}\"']+)";
  private static final Pattern ROLE = Pattern.compile("\\b(?:user|usr|username|u)=" + NAME);
  private static final Pattern DATABASE = Pattern.compile("\\b(?:db|database|dbname|d)=" + NAME);

  /** %u@%d. In %u@%h, what follows the sign is an address. */
  private static final Pattern BOTH = Pattern.compile(NAME + "@(?![\\d.]{7}|localhost\\b)" + NAME);

  private static final int LONGEST = 500;

  private LinePrefix() {}

  static LogEntry.Login login(String prefix) {
    String text = prefix.length() > LONGEST ? prefix.substring(0, LONGEST) : prefix;
    text = TIME.matcher(text).replaceAll("");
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
