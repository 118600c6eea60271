package amaze.ingest;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The start that a line has in common with an entry's first line. The server writes its own prefix
 * only on the first, so what both have is the prefix of a log shipper, whichever that is.
 *
 * <pre>
 * Dec 31 07:03:47 db1 postgres[71]: 2026-12-31 07:03:47 UTC LOG:  statement: SELECT *
 * Dec 31 07:03:48 db1 postgres[71]:         FROM orders
 * </pre>
 *
 * <p>Times may differ. A number in a name, as in db1 or postgres[71], may not.
 *
 * @param end where the line's own text begins
 * @param endInFirst the same place in the first line
 * @param exact whether the numbers and ids that stand alone are equal too. They may be process ids,
 *     or only count lines
 * @param chunk the line's place in a message that syslog has split, as in [12-3], or 0
 */
record SharedPrefix(int end, int endInFirst, boolean exact, int chunk) {
  private static final Pattern CHUNK = Pattern.compile("\\[(\\d+-|)(\\d{1,6})\\](?: |$)");
  private static final Pattern ID =
      Pattern.compile("(?=[a-fA-F-]*\\d)(?=[\\d-]*[a-fA-F])[\\p{XDigit}-]{8,}\\b");
  private static final String MONTHS_AND_DAYS =
      "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun ";

  static SharedPrefix of(String line, String first) {
    return new Comparison(line, first).compare();
  }

  /** Walks along both lines, and remembers the last place between two words. */
  private static final class Comparison {
    private final String line;
    private final String first;
    private int here;
    private int there;
    private boolean inName;
    private boolean exact = true;
    private SharedPrefix shared = new SharedPrefix(0, 0, true, 0);

    Comparison(String line, String first) {
      this.line = line;
      this.first = first;
    }

    SharedPrefix compare() {
      while (here < line.length() && shared.chunk() == 0) {
        boolean indentation = at(line, here) == '\t' || at(line, here) == ' ';
        if (indentation && !Character.isLetterOrDigit(at(line, here - 1))) {
          mark(0);
        }
        if (!step()) {
          break;
        }
      }
      return shared;
    }

    private boolean step() {
      char next = line.charAt(here);
      if (next == ' ' || next == '\t') {
        return space(next);
      }
      if (next == '[' && at(line, here - 1) == ' ' && chunk()) {
        return true;
      }
      if (!Character.isLetterOrDigit(at(line, here - 1)) && (monthOrDay() || id())) {
        return true;
      }
      if (Character.isDigit(next)) {
        return number();
      }
      inName |= Character.isLetter(next);
      here++;
      return next == at(first, there++);
    }

    /** More of it than in the first line is indentation, unless it pads a column. */
    private boolean space(char kind) {
      int own = run(line, here, kind);
      int other = run(first, there, kind);
      if (other == 0) {
        return false;
      }
      boolean indented =
          own > other && at(line, here + own) != '|' && "[<".indexOf(at(line, here - 1)) < 0;
      here += indented ? other : own;
      there += other;
      inName = false;
      mark(0);
      return !indented;
    }

    private boolean chunk() {
      Matcher own = CHUNK.matcher(line).region(here, line.length());
      Matcher other = CHUNK.matcher(first).region(there, first.length());
      if (!own.lookingAt()
          || !other.lookingAt()
          || !other.group(2).equals("1")
          || !own.group(1).equals(other.group(1))
          || Integer.parseInt(own.group(2)) < 2) {
        return false;
      }
      here = own.end();
      there = other.end();
      mark(Integer.parseInt(own.group(2)));
      return true;
    }

    private boolean monthOrDay() {
      if (!isMonthOrDay(line, here) || !isMonthOrDay(first, there)) {
        return false;
      }
      here += 3 + run(line, here + 3, ' ');
      there += 3 + run(first, there + 3, ' ');
      return true;
    }

    private boolean id() {
      if (Character.digit(line.charAt(here), 16) < 0
          || Character.digit(at(first, there), 16) < 0
          || line.regionMatches(here, first, there, 8)) {
        return false;
      }
      Matcher own = ID.matcher(line).region(here, line.length());
      Matcher other = ID.matcher(first).region(there, first.length());
      if (!own.lookingAt() || !other.lookingAt()) {
        return false;
      }
      exact = false;
      here = own.end();
      there = other.end();
      return true;
    }

    private boolean number() {
      String own = numberAt(line, here);
      String other = numberAt(first, there);
      here += own.length();
      there += other.length();
      if (own.equals(other) || (isTime(own) && isTime(other))) {
        return true;
      }
      exact = false;
      return !inName && !other.isEmpty() && !isTime(own) && !isTime(other);
    }

    private void mark(int chunk) {
      shared = new SharedPrefix(here, there, exact, chunk);
    }
  }

  /** Digits, with the punctuation of a date or a time between them. */
  private static String numberAt(String text, int start) {
    int end = start;
    while (Character.isDigit(at(text, end))
        || (end > start
            && ".,:+-/T".indexOf(at(text, end)) >= 0
            && Character.isDigit(at(text, end + 1)))) {
      end++;
    }
    return end == start ? "" : text.substring(start, end);
  }

  /** A date, a time of day, or seconds since some start. An IP address has more dots. */
  private static boolean isTime(String number) {
    int dot = number.indexOf('.');
    return dot == number.lastIndexOf('.')
        && (dot >= 0 || number.length() >= 10 || number.contains(":"));
  }

  private static boolean isMonthOrDay(String text, int start) {
    return Character.isUpperCase(at(text, start))
        && at(text, start + 3) == ' '
        && MONTHS_AND_DAYS.contains(text.substring(start, start + 4));
  }

  private static int run(String text, int start, char repeated) {
    int end = start;
    while (at(text, end) == repeated) {
      end++;
    }
    return end - start;
  }

  private static char at(String text, int index) {
    return index >= 0 && index < text.length() ? text.charAt(index) : '\0';
  }
}
