package amaze.workload;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.sql.Tokens;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WriteAsSelectTest {
  private static final List<String> WORDS =
      List.of(
          ("with recursive x as materialized ( ) , insert into update delete from merge using on when not matched then"
                  + " set = $1 $2 where returning * values default select for share of skip locked only t . conflict")
              .split(" "));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UPDATE t SET a = $1, b = b + $2 WHERE c = $3            | SELECT t.ctid, b + $1 FROM t WHERE c = $2
          UPDATE ONLY s."T" x SET a = u.a FROM u WHERE u.id = x.id | SELECT x.ctid, u.a FROM ONLY s."T" x, u WHERE u.id = x.id
          UPDATE a_view SET a = DEFAULT RETURNING *               | SELECT a_view.* FROM a_view
          DELETE FROM t USING u WHERE u.id = t.id AND u.k = $1    | SELECT t.ctid FROM t, u WHERE u.id = t.id AND u.k = $1
          INSERT INTO t (a) VALUES ($1), ($2)                     | SELECT FROM pg_catalog.generate_series(1, 2)
          INSERT INTO t OVERRIDING USER VALUE TABLE u             | SELECT * FROM (TABLE u) AS source
          SELECT a FROM t FOR KEY SHARE OF t NOWAIT LIMIT $1      | SELECT a FROM t LIMIT $1
          MERGE INTO t USING u JOIN v ON true ON t.a = u.a WHEN NOT MATCHED BY SOURCE THEN DELETE | SELECT t.ctid FROM u JOIN v ON true RIGHT JOIN t ON t.a = u.a
          WITH d AS (DELETE FROM t RETURNING a) TABLE d           | WITH d AS MATERIALIZED (SELECT a FROM t ) TABLE d
          """)
  void findsTheRowsOfAWrite(String write, String select) {
    WriteAsSelect converted = new WriteAsSelect(Tokens.of(write), table -> !table.equals("a_view"));

    assertThat(converted.differs()).isTrue();
    assertThat(converted.select().text()).isEqualTo(select);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT substring(a FROM 1 FOR 2) FROM t",
        "WITH x AS (TABLE t) SELECT \"update\" FROM x"
      })
  void aReadNeedsNothing(String read) {
    assertThat(new WriteAsSelect(Tokens.of(read), table -> true).differs()).isFalse();
  }

  @Property(seed = "3")
  void anyTextGivesParametersThatCountFromOne(
      @ForAll @Size(max = 25) List<@IntRange(min = 0, max = 999) Integer> picks) {
    String text = picks.stream().map(pick -> WORDS.get(pick % WORDS.size())).collect(joining(" "));

    List<Integer> parameters =
        new WriteAsSelect(Tokens.of(text), table -> true).select().parameters();

    assertThat(parameters).isEqualTo(IntStream.rangeClosed(1, parameters.size()).boxed().toList());
  }
}
