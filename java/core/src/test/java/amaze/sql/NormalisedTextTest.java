package amaze.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.RandomSql;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NormalisedTextTest {
  record Form(String before, String member, String separator, String after) {
    String of(int length) {
      return IntStream.rangeClosed(1, length)
          .mapToObj(i -> member.replace("#", Integer.toString(i)))
          .collect(joining(separator, before, after));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          a = $2 AND b = 'x' /* c */ AND c=-1.5e3 -- d   => a = $2 AND b = $3 AND c=$4
          E'\\'', B'01', x'f', $q$'$q$, 0x1F, 1_0.0_1    => $1, $2, $3, $4, $5, $6
          U&'!0041' UESCAPE '!', U&"!0041" UESCAPE '!'   => $1, U&"!0041" UESCAPE '!'
          a - 1, date'2020-01-01'AND b like$7            => a - $8, date $9 AND b like$7
          GROUP BY 1, rollup(2, (3)), f(4), 5 + a LIMIT 6 => GROUP BY 1, rollup(2, (3)), f($1), $2 + a LIMIT $3
          DISTINCT ON (1) 2, 3 ORDER BY 4111111111111111 => DISTINCT ON (1) $1, $2 ORDER BY $3
          a::numeric(9, 2), CAST(1 AS s.t(3)), b::int IN (4) => a::numeric(9, 2), CAST($1 AS s.t(3)), b::int IN ($2)
          WITH a AS MATERIALIZED (SELECT 1) VALUES (2)   => WITH a AS MATERIALIZED (SELECT $1) VALUES ($2)
          date_trunc('day', a), to_tsvector('word'::text) => date_trunc('day', a), to_tsvector($1::text)
          a ->> 'key' LIKE 'x' ESCAPE '\\'               => a ->> $1 LIKE $2 ESCAPE $3
          a IN ($1 /*, ... */) AND b                     => a IN ($1 /*, ... */) AND b
          SELECT a, 'cut sh                              => /* incomplete: its text is cut short, or is not SQL */ ... SELECT a,
          """)
  void keepsOnlyWhatIsNoValue(String recorded, String expected) {
    assertThat(NormalisedText.of(recorded).text()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          SELECT $1, $2                  => SELECT $1
          f($1, $2)                      => f($1)
          VALUES ($1, $2)                => VALUES ($1)
          a IN (SELECT $1, $2)           => a IN (SELECT $1)
          a IN ($1, b)                   => a IN ($1)
          a = $1 OR b = $2               => a = $1 AND b = $2
          (a OR b) AND c                 => a OR b AND c
          (a + b) * c                    => a + b * c
          a IS NULL                      => a IS TRUE
          SELECT a, b ORDER BY 1         => SELECT a, b ORDER BY 2
          SELECT a UNION SELECT b        => SELECT a UNION ALL SELECT b
          """)
  void otherStatementsHaveOtherShapes(String one, String other) {
    assertThat(NormalisedText.of(one).shape()).isNotEqualTo(NormalisedText.of(other).shape());
  }

  @Test
  void aChainInNestedBracketsIsAListToo() {
    assertThat(NormalisedText.of("WHERE (((a = 1 OR a = 2) OR a = 3) OR a = 4)").shape())
        .isEqualTo(NormalisedText.of("WHERE (a = 1 OR a = 2)").shape());
  }

  @Property(seed = "1", tries = 100)
  void aListHasOneShapeAndStaysWholeWhenItIsCut(
      @ForAll("forms") Form form, @ForAll @IntRange(min = 2, max = 3000) int length) {
    NormalisedText normalised = NormalisedText.of(form.of(length));
    int kept = NormalisedText.of(normalised.text()).repeats() + 1;

    assertThat(normalised.shape()).isEqualTo(NormalisedText.of(form.of(1)).shape());
    assertThat(normalised.repeats()).isEqualTo(length - 1);
    assertThat(kept).isBetween(Math.min(length, 20), Math.min(length, 1000));
    assertThat(normalised.text()).isEqualTo(NormalisedText.of(form.of(kept)).text());
  }

  @Property(seed = "1", tries = 3000)
  void noStringOrCommentIsLeftInAnyText(@ForAll("sql") String before, @ForAll("sql") String after) {
    String recorded = before + " 'S 3' /* S 3 */ " + after;
    boolean inName =
        Tokens.of(recorded).list().stream()
            .anyMatch(token -> token.isName() && token.text().contains("S"));
    String text = NormalisedText.of(recorded).text();

    assertThat(inName || !text.replace("SQL", "").contains("S")).as(text).isTrue();
    assertThat(NormalisedText.of(text).text()).isEqualTo(text);
  }

  @Provide
  Arbitrary<String> sql() {
    return RandomSql.any();
  }

  @Provide
  Arbitrary<Form> forms() {
    return Arbitraries.of(
        new Form("SELECT a FROM t WHERE b IN (", "$#", ", ", ") ORDER BY 1"),
        new Form("SELECT a FROM t WHERE b NOT IN (", "CAST('#' AS uuid)", ",", ")"),
        new Form("SELECT a FROM t WHERE b = ANY (ARRAY[", "-#", ",", "]::int[])"),
        new Form("SELECT a FROM t WHERE (a, b) IN (", "(#, '#'::text)", ", ", ")"),
        new Form("INSERT INTO t (a, b) VALUES ", "(#, DEFAULT)", ", ", " ON CONFLICT DO NOTHING"),
        new Form("SELECT * FROM (VALUES ", "(#)", ", ", ") AS v"),
        new Form("SELECT a FROM t WHERE ", "a = # AND b = #", " OR ", " GROUP BY a"),
        new Form("SELECT a FROM t WHERE ", "a NOT BETWEEN # AND #", " AND ", ""),
        new Form("UPDATE t SET a = CASE ", "WHEN b = # THEN #", " ", " ELSE a END"),
        new Form("INSERT INTO t ", "SELECT #, b FROM u", " UNION ALL ", " RETURNING a"));
  }
}
