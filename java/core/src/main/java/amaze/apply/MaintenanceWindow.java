package amaze.apply;

import amaze.db.Database;
import amaze.db.Row;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.SqlState;
import amaze.text.Durations;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The hours in which a tuning run may work: '01:00-05:00', with or without a zone, or a length such
 * as '2h'.
 */
public record MaintenanceWindow(
    String text, Optional<LocalTime> opens, Duration length, Optional<String> zone) {
  private static final Pattern HOURS =
      Pattern.compile(
          "([01]?\\d|2[0-3]):([0-5]\\d)\\s*[-\\u2013]\\s*([01]?\\d|2[0-3]|24(?=:00)):([0-5]\\d)(?:\\s+(\\S{1,60}))?");
  private static final String HINT =
      "Use hours such as '01:00-05:00' or '23:00-04:00 Europe/Berlin', or a length such as '2h'.";

  public static MaintenanceWindow parse(String given) {
    String text = given.strip();
    Matcher hours = HOURS.matcher(text);
    if (hours.matches()) {
      int from = minutes(hours.group(1), hours.group(2));
      int day = 24 * 60;
      Duration length =
          Duration.ofMinutes(
              Math.floorMod(minutes(hours.group(3), hours.group(4)) - from - 1, day) + 1L);
      return new MaintenanceWindow(
          text,
          Optional.of(LocalTime.of(from / 60, from % 60)),
          length,
          Optional.ofNullable(hours.group(5)));
    }
    try {
      return new MaintenanceWindow(
          text, Optional.empty(), Durations.parse("window", text), Optional.empty());
    } catch (AmazeException invalid) {
      throw invalid.withHint(HINT);
    }
  }

  /**
   * When it closes, by the server's clock and the session's time zone. That has passed if it is
   * shut.
   */
  public Deadline closing(Database database) {
    if (opens.isEmpty()) {
      return Deadline.after(length);
    }
    String inZone = " AT TIME ZONE coalesce(?::text, current_setting('TimeZone'))";
    try {
      Row clock = database.row("SELECT to_json(now()" + inZone + ") AS local", zone.orElse(null));
      LocalDateTime now = LocalDateTime.parse(clock.json("local").asText());
      // The server turns it back, in case the clocks change in between.
      String until =
          "SELECT (1000 * extract(epoch FROM (?::timestamp" + inZone + ") - now()))::bigint AS ms";
      Row left = database.row(until, lastOpening(now).plus(length), zone.orElse(null));
      return Deadline.after(Duration.ofMillis(left.integer("ms")));
    } catch (AmazeException failure) {
      throw failure.is(SqlState.INVALID_PARAMETER)
          ? failure.reworded(why -> "invalid window: " + why).withHint(HINT)
          : failure;
    }
  }

  /** By the clocks of its own zone. A window that is only a length opens with each tuning run. */
  public boolean isOpenAt(LocalTime time) {
    LocalDateTime then = LocalDate.EPOCH.atTime(time);
    return opens.isEmpty() || lastOpening(then).plus(length).isAfter(then);
  }

  LocalDateTime lastOpening(LocalDateTime now) {
    LocalDateTime today = now.toLocalDate().atTime(opens.orElseThrow());
    return today.isAfter(now) ? today.minusDays(1) : today;
  }

  @Override
  public String toString() {
    return text;
  }

  private static int minutes(String hour, String minute) {
    return 60 * Integer.parseInt(hour) + Integer.parseInt(minute);
  }
}
