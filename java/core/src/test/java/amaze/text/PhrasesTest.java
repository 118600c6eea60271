package amaze.text;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PhrasesTest {
  @ParameterizedTest
  @CsvSource({
    "0, 0%",
    "0.0001, under 0.1%",
    "0.052, 5.2%",
    "0.41, 41%",
    "0.996, 99.6%",
    "0.9999, over 99.9%",
    "1, 100%"
  })
  void aShareNeverRoundsToAllOrNothing(double share, String expected) {
    assertThat(Phrases.percent(share)).isEqualTo(expected);
  }

  @Property(seed = "1")
  void aLineIsShortAndHasNoControlCharacters(@ForAll String text) {
    assertThat(Phrases.line(text, 20).codePoints().toArray())
        .hasSizeLessThanOrEqualTo(20)
        .doesNotContain('\n', '\r', 0x1b, 0);
  }
}
