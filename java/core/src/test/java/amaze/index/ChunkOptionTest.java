package amaze.index;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.sql.Tokens;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChunkOptionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                     | WITH (%s)
          TABLESPACE fast                        | WITH (%s) TABLESPACE fast
          WITH (fillfactor = 70) TABLESPACE fast | WITH (fillfactor = 70, %s) TABLESPACE fast
          """)
  void itJoinsTheOtherClausesAndLeavesThemAsTheyWere(String storage, String expected) {
    String added = ChunkOption.addTo(storage);

    assertThat(added).isEqualTo(expected.formatted("timescaledb.transaction_per_chunk"));
    assertThat(ChunkOption.removeFrom(Tokens.of(added))).isEqualTo(storage);
  }
}
