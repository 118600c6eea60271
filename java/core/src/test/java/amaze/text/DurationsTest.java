package amaze.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
  @Property(seed = "1")
  void addsUpItsParts(
      @ForAll @IntRange(max = 99) int hours,
      @ForAll @IntRange(max = 99) int minutes,
      @ForAll @IntRange(min = 1, max = 9999) int millis) {
    assertThat(Durations.parse("limit", hours + " hours " + minutes + "min" + millis + "ms"))
        .isEqualTo(Duration.ofHours(hours).plusMinutes(minutes).plusMillis(millis));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "5", "0s", "-1 s", "3 months", "1 min later"})
  void refusesAnythingElse(String text) {
    assertThatThrownBy(() -> Durations.parse("limit", text))
        .hasMessageStartingWith("invalid limit");
  }
}
