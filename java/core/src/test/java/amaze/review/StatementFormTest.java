package amaze.review;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.sql.Tokens;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StatementFormTest {
  @Test
  void aLoggedCallIsItsEntryInPgStatStatements() {
    assertSame(
        "select \"t\".\"a\", \"t\".\"added\" AS x FROM \"t\" WHERE b IN (1, -2) AND c = true /* test_1 */ LIMIT 21",
        "SELECT t.a FROM t WHERE b IN ($1) AND c = $2 LIMIT $3");
    assertSame(
        "DECLARE \"_django_curs_1\" NO SCROLL CURSOR FOR SELECT DISTINCT a, z, date_trunc('day', b) FROM t WHERE extract(year FROM b) = 2020",
        "SELECT DISTINCT a, date_trunc($1, b) FROM t WHERE extract($2 FROM b) = $3");
    assertSame(
        "SELECT 1 AS one FROM t WHERE d ->> 'k' = 'v'",
        "SELECT $1 AS one FROM t WHERE d ->> $2 = $3");
  }

  @Test
  void whatAnIndexDependsOnTellsStatementsApart() {
    assertThat(
            Stream.of(
                    "SELECT a FROM t",
                    "SELECT a FROM \"T\"",
                    "SELECT max(a) FROM t",
                    "SELECT max(b) FROM t",
                    "SELECT a FROM t ORDER BY a",
                    "SELECT (SELECT 1 FROM u WHERE b = a) FROM t",
                    "SELECT (SELECT 1 FROM u WHERE c = a) FROM t",
                    "SELECT a FROM t WHERE d ->> 'k' = 1",
                    "SELECT a FROM t WHERE d ->> 'l' = 1")
                .map(StatementForm::key))
        .doesNotHaveDuplicates();
  }

  @Test
  void onlyTheCodesConstantsStay() {
    assertThat(
            StatementForm.withoutValues(
                Tokens.of(
                    "SELECT 1 FROM t WHERE a = -1 AND b IN ('x') AND c BETWEEN date '2020-01-01' AND now() - interval '1 day'"
                        + " AND d LIKE 'x%' AND coalesce(e, 0) > 5 AND f = 'done' LIMIT 1"),
                Set.of("done")))
        .isEqualTo(
            "SELECT $1 FROM t WHERE a = $2 AND b IN ($3) AND c BETWEEN date $4 AND now() - interval '1 day'"
                + " AND d LIKE 'x%' AND coalesce(e, 0) > $5 AND f = 'done' LIMIT 1");
  }

  private static void assertSame(String logged, String recorded) {
    assertThat(StatementForm.identity(logged)).isEqualTo(StatementForm.identity(recorded));
  }
}
