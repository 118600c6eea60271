package amaze.text;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Collection;
import java.util.Locale;

/** Numbers and names as they read in a sentence. */
public final class Phrases {
  private Phrases() {}

  public static String count(long number, String singular, String plural) {
    return number + " " + (number == 1 ? singular : plural);
  }

  public static String statements(long number) {
    return count(number, "statement", "statements");
  }

  public static String indexes(long number) {
    return count(number, "index", "indexes");
  }

  /** 950, 12k, 6.0M. */
  public static String rounded(double number) {
    if (number >= 999_500_000) {
      return fixed(number / 1e9, 1) + "G";
    }
    if (number >= 999_500) {
      return fixed(number / 1e6, 1) + "M";
    }
    return number >= 10_000 ? fixed(number / 1e3, 0) + "k" : fixed(number, 0);
  }

  /** A share between 0 and 1. It never rounds to all or to nothing. */
  public static String percent(double share) {
    double percent = share * 100;
    if (percent > 99.9 && percent < 99.999_999) {
      return "over 99.9%";
    }
    if (percent > 0 && percent < 0.05) {
      return "under 0.1%";
    }
    boolean fine = (percent > 0 && percent < 9.95) || (percent > 99 && percent <= 99.9);
    return fixed(percent, fine ? 1 : 0) + "%";
  }

  /** The time of a call: 0.042 ms, 3.1 ms, 250 ms, 4.2 s. */
  public static String milliseconds(double time) {
    if (time >= 999.5) {
      return fixed(time / 1000, time < 9_950 ? 1 : 0) + " s";
    }
    return fixed(time, time < 0.0995 ? 3 : time < 0.995 ? 2 : time < 9.95 ? 1 : 0) + " ms";
  }

  public static String duration(Duration duration) {
    double seconds = duration.toMillis() / 1000.0;
    if (seconds < 1) {
      return duration.toMillis() + " ms";
    }
    if (seconds < 120) {
      return fixed(seconds, 0) + " s";
    }
    if (seconds < 7200) {
      return duration.toMinutes() + " min";
    }
    return duration.toHours() < 48 ? duration.toHours() + " h" : duration.toDays() + " days";
  }

  /** One line of at most this many code points, with no control characters. */
  public static String line(String text, int limit) {
    String line = text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp} ]+", " ").strip();
    return line.codePointCount(0, line.length()) <= limit
        ? line
        : line.substring(0, line.offsetByCodePoints(0, limit - 3)) + "...";
  }

  /** A user's text inside a message. */
  public static String quoted(String text) {
    return '"' + line(text, 100) + '"';
  }

  /** The first few, and how many were left out. */
  public static String some(Collection<String> names, int limit) {
    String shown = names.stream().limit(limit).collect(joining(", "));
    return names.size() <= limit ? shown : shown + " and " + (names.size() - limit) + " more";
  }

  private static String fixed(double number, int decimals) {
    return String.format(Locale.ROOT, "%." + decimals + "f", number);
  }
}
