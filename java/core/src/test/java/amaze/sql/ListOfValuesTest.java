package amaze.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The lists that give a statement another query identifier for each length. */
class ListOfValuesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "a IN ($1)",
        "a NOT in (1, 2)",
        "a IN ($1 /*, ... */)",
        "(a, b) IN (($1, $2), ($3, $4))",
        "a = ANY (ARRAY['x'::text])",
        "a IN (VALUES ($1), ($2))",
        "a IN (SELECT b FROM u WHERE c IN ($1, $2))"
      })
  void aListOfValuesIsFound(String condition) {
    assertThat(Tokens.of("SELECT FROM t WHERE " + condition).hasListOfValues()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a = ANY ($1)",
        "$1 IN (a, b)",
        "a IN (SELECT b FROM u WHERE c = $1)",
        "a IN ((SELECT $1))",
        "a IN (WITH w AS (SELECT $1) SELECT * FROM w)",
        "a = 'IN (1, 2)'"
      })
  void anArrayParameterAndASubqueryAreNone(String condition) {
    assertThat(Tokens.of("SELECT FROM t WHERE " + condition).hasListOfValues()).isFalse();
  }
}
