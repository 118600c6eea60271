package amaze.ingest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.sql.Tokens;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryFingerprintTest {
  @Property(seed = "1")
  void valuesAndLengthsOfListsDoNotMatter(@ForAll("values") List<String> values) {
    String list = String.join(",", values);
    String rows = values.stream().map(value -> "(" + value + ", now())").collect(joining(", "));

    assertThat(shape("select x from T where a in (" + list + ") or b = any(array[" + list + "])"))
        .isEqualTo(shape("SELECT x FROM t /* hi */ WHERE a IN ($1) OR b = ANY (ARRAY[$2])"));
    assertThat(shape("INSERT INTO t VALUES " + rows + " RETURNING a"))
        .isEqualTo(shape("INSERT INTO t VALUES (1, now()) RETURNING a"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ORDER BY 1, 2 DESC     | ORDER BY 1, 3 DESC
          data ->> 'a' = 'x'     | data ->> 'b' = 'x'
          date_trunc('day', at)  | date_trunc('week', at)
          a IN (1, b)            | a IN (1, c)
          a IS NULL              | a IS TRUE
          a - 1                  | a + 1
          "A"                    | "a"
          """)
  void whatAnIndexDependsOnMatters(String one, String other) {
    assertThat(shape(one)).isNotEqualTo(shape(other));
  }

  private static String shape(String sql) {
    return ImportedTotals.fingerprint(Tokens.of(sql));
  }

  @Provide
  Arbitrary<List<String>> values() {
    return Arbitraries.of("1", "-2.5", "'a,b)'", "$$x$$", "E'\\''", "NULL", "true", "$3")
        .list()
        .ofMinSize(1)
        .ofMaxSize(6);
  }
}
