package amaze.apply;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.spi.AmazeException;
import java.time.LocalDateTime;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaintenanceWindowTest {
  @ParameterizedTest
  @CsvSource({
    "01:00-05:00, 240",
    "23:30 - 4:00 Europe/Berlin, 270",
    "22:00\u201324:00, 120",
    "03:00-03:00, 1440",
    "2h, 120"
  })
  void readsHoursOrALength(String text, long minutes) {
    assertThat(MaintenanceWindow.parse(text).length().toMinutes()).isEqualTo(minutes);
  }

  @Property(seed = "1")
  void isOpenBetweenItsHours(
      @ForAll @IntRange(max = 23) int from,
      @ForAll @IntRange(max = 23) int to,
      @ForAll @IntRange(max = 23) int hour) {
    MaintenanceWindow window = MaintenanceWindow.parse(from + ":00-" + to + ":00");
    LocalDateTime now = LocalDateTime.of(2030, 1, 1, hour, 30);
    boolean open = from < to ? (hour >= from && hour < to) : (hour >= from || hour < to);
    assertThat(window.lastOpening(now).plus(window.length()).isAfter(now)).isEqualTo(open);
  }

  @Property(seed = "1")
  void anythingElseHasAHint(
      @ForAll @Chars({'0', '1', '2', '5', '9', ':', '-', ' ', 'h'}) @StringLength(max = 12)
          String text) {
    try {
      assertThat(MaintenanceWindow.parse(text).length()).isPositive();
    } catch (AmazeException invalid) {
      assertThat(invalid.hint()).get().asString().contains("01:00-05:00");
    }
  }
}
