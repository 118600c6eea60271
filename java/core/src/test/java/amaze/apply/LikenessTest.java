package amaze.apply;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LikenessTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "lower(email) | pg_catalog.LOWER((\"email\")::text) | true",
        "doc ->> 'a' | (doc ->> 'a'::text) | true",
        "doc ->> 'a' | doc ->> 'A' | false",
        "placed::date | placed | false"
      })
  void seesThroughTheServersSpelling(String one, String other, boolean alike) {
    assertThat(Likeness.bare(one).equals(Likeness.bare(other))).isEqualTo(alike);
  }
}
