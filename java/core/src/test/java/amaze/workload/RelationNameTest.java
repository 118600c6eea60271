package amaze.workload;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.sql.Quoting;
import amaze.sql.Tokens;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.NotEmpty;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RelationNameTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT a, b FROM t, ONLY u x, s.v WHERE f(c, d) ORDER BY e, g            | t u s.v
          SELECT FROM (t JOIN u USING (a, b)) LEFT JOIN v ON f(c, d), w            | t u v w
          SELECT FROM t, LATERAL (SELECT a, b FROM u) x, unnest(c) y, db.s."V"     | t u s.V
          WITH c (a) AS (TABLE t), d AS MATERIALIZED (SELECT 1) SELECT FROM c, d   | t
          SELECT extract(year FROM a), b IS DISTINCT FROM c, d FROM t FOR UPDATE OF t | t
          INSERT INTO t (a, b) SELECT a, b FROM u ON CONFLICT (a) DO UPDATE SET b = 1, c = 2 | +t u
          UPDATE t SET a = 1, b = 2 FROM u, v RETURNING a, b                       | t u v
          DELETE FROM ONLY t USING u, v WHERE a IN (SELECT b FROM w)               | t u v w
          MERGE INTO t USING u ON a = b WHEN MATCHED THEN UPDATE SET c = 1, d = 2  | t u
          SELECT t.from, a FROM t UNION SELECT a, b FROM u                         | t u
          """)
  void findsRelationsAndNoColumns(String sql, String expected) {
    assertThat(
            RelationName.allIn(Tokens.of(sql)).stream()
                .map(
                    each ->
                        (each.inserted() ? "+" : "")
                            + each.schema().map(schema -> schema + ".").orElse("")
                            + each.name())
                .collect(joining(" ")))
        .isEqualTo(expected);
  }

  @Test
  void cutsALongNameAsTheServerDoes() {
    assertThat(RelationName.allIn(Tokens.of("TABLE " + "é".repeat(40))).get(0).name())
        .isEqualTo("é".repeat(31));
  }

  @Property(seed = "1", tries = 300)
  void anyNameMovesToAnySchema(
      @ForAll @NotEmpty String schema,
      @ForAll @NotEmpty String other,
      @ForAll @StringLength(min = 1, max = 20) String name) {
    Tokens query = Tokens.of("SELECT a, b FROM " + Quoting.name(schema) + "." + Quoting.name(name));

    assertThat(RelationName.allIn(Tokens.of(query.moved(schema, other))))
        .containsExactly(new RelationName(Optional.of(other), name, false));
  }
}
