package amaze.apply;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndexDefinitionComparatorTest {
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
    assertThat(IndexDefinitionComparator.bare(one).equals(IndexDefinitionComparator.bare(other)))
        .isEqualTo(alike);
  }
}
