package amaze.review;

import amaze.sql.Constants;
import amaze.sql.Tokens;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A bound within a month of today, as in "since yesterday", comes from the code and not from a
 * test's data. It is taken to be as near the present on production.
 */
final class RecentMoments {
  private static final int DAYS = 32;
  private static final Map<String, Integer> UNITS = Map.of("d", 1, "w", 7, "mon", 30, "y", 365);
  private static final Pattern PERIOD = Pattern.compile("(\\d{1,9})['\\s]*(d|w|mon|y)");

  private RecentMoments() {}

  static boolean isRecent(String value) {
    LocalDate today = LocalDate.now(ZoneOffset.UTC);
    return value.matches("\\d{4}-\\d\\d-\\d\\d([ T].*)?")
        && value.compareTo(today.minusDays(DAYS).toString()) >= 0
        && value.compareTo(today.plusDays(DAYS).toString()) <= 0;
  }

  /**
   * Stand-ins lie far from the present, so that even "the last year" would select no row. Such a
   * bound becomes a plain date, for which a value is drawn.
   */
  static Tokens withoutLongPeriods(Tokens query) {
    return Tokens.of(
        new Constants(query.text())
            .replaced(
                constant ->
                    constant.comparedWith().isPresent() && isLong(constant.tokens().text())
                        ? "'1970-01-01'"
                        : constant.tokens().text()));
  }

  private static boolean isLong(String constant) {
    String text = constant.toLowerCase(Locale.ROOT);
    return text.matches("(?s).*\\b(now|current_date|current_timestamp|localtimestamp)\\b.*")
        && PERIOD
                .matcher(text)
                .results()
                .mapToLong(
                    part -> Long.parseLong(part.group(1)) * UNITS.getOrDefault(part.group(2), 0))
                .sum()
            > DAYS;
  }
}
