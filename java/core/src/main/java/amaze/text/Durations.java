package amaze.text;

import amaze.spi.AmazeException;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times as users write them: '30min', '1 h 30 min' or '2.5s'. */
public final class Durations {
  private static final Pattern DURATION_PART =
      Pattern.compile(
          "(?i)\\G\\s*(\\d{1,18}(?:\\.\\d{1,18})?)\\s*(ms|millisecond|s|sec|second|m|min|minute|h|hr|hour|d|day)s?(?![a-z])");

  private Durations() {}

  /** The name is that of the argument, for the error. */
  public static Duration parse(String name, String text) {
    Matcher part = DURATION_PART.matcher(text);
    double milliseconds = 0;
    int end = 0;
    while (part.find()) {
      milliseconds +=
          Double.parseDouble(part.group(1))
              * millisecondsIn(part.group(2).toLowerCase(Locale.ROOT));
      end = part.end();
    }
    if (end < text.length() || milliseconds <= 0) {
      throw AmazeException.invalid(
          "invalid " + name + " " + Phrases.quoted(text.replace(".000000 s", " s")),
          "Use a positive time with its unit, such as '30s' or '5 min'.");
    }
    return Duration.ofMillis((long) Math.ceil(milliseconds));
  }

  private static double millisecondsIn(String unit) {
    if (unit.equals("ms") || unit.equals("millisecond")) {
      return 1;
    }
    return switch (unit.charAt(0)) {
      case 's' -> 1_000;
      case 'm' -> 60_000;
      case 'h' -> 3_600_000;
      default -> 86_400_000;
    };
  }
}
