package amaze.plan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.RandomSql;
import amaze.Tables;
import amaze.sql.Tokens;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessReaderTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '|',
      textBlock =
          """
          ((t.a = 1) AND (t.b > 'x AND y'::text))               => EQUALITY a =, RANGE b >
          ((5 <= t.a) OR (NOT t.b) OR (t.c IS NULL))            => RANGE a >=, EQUALITY c IS NULL, EQUALITY b =
          (t.a = ANY ('{1,2}'::integer[]))                      => EQUALITY a IN
          (t.a OPERATOR(public.=) 'x'::public.citext)           => EQUALITY a =
          (ROW(t.a, t.b) > ROW(1, 2))                           => RANGE a >, RANGE b >
          ((t.a = u.x) AND (t.b < t.c) AND (t.d !~~ 'x'::text)) => JOIN a JOIN, OTHER b <, OTHER c >, OTHER d NOT LIKE
          ((lower(t.a) = 'x'::text) AND ((t.b + 1) = 2))        => ||
          """)
  void classesEachUse(String filter, String expected) {
    TableAccess access = Tables.access("`Node Type`: `Result`", "`Filter`: `" + filter + "`");

    assertThat(
            access.uses().stream()
                .map(use -> use.kind() + " " + use.column() + " " + use.operator())
                .collect(joining(", ")))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '|',
      textBlock =
          """
          ((t.code)::text = 'x'::text)             => EQUALITY code
          ((t.mood)::mood > 'sad'::mood)           => RANGE mood
          ((t.amount)::integer = 8)                => OTHER amount
          ((t.n)::numeric = 1.5)                   => OTHER n
          (((t.code)::integer)::text = '8'::text)  => OTHER code
          ((t.code)::character varying(2) IS NULL) => OTHER code
          (t.amount COLLATE ucs_basic > 'x'::text) => OTHER amount
          ((t.amount)::integer = u.x)              => OTHER amount
          """)
  void onlyACastThatRelabelsLeavesATestOfTheColumn(String filter, String expected) {
    TableAccess access =
        Tables.access(Tables.TYPED, "`Node Type`: `Result`", "`Filter`: `" + filter + "`");

    assertThat(access.uses()).map(use -> use.kind() + " " + use.column()).containsExactly(expected);
  }

  @Test
  void anOrderByACastIsNoOrderOfTheColumn() {
    TableAccess access =
        Tables.access(
            Tables.TYPED,
            "`Node Type`: `Sort`, `Sort Key`: [`((t.code)::text) DESC`, `((t.amount)::integer)`]",
            "`Output`: []");

    assertThat(access.orders()).hasToString("[[code DESC]]");
  }

  @Test
  void anOrderEndsWhereAnotherTableOrAnExpressionComesIn() {
    TableAccess access =
        Tables.access(
            "`Node Type`: `Sort`, `Sort Key`: [`t.a DESC NULLS LAST`, `t.b`, `u.x`, `t.c`]",
            "`Output`: []");

    assertThat(access.orders()).hasToString("[[a DESC NULLS LAST, b]]");
  }

  @Property(seed = "1", tries = 2000)
  void anyConditionYieldsOnlyColumnsThatItNames(@ForAll("sql") String condition) {
    for (Comparison test : Comparison.in(Tokens.of(condition))) {
      test.left().column().ifPresent(column -> assertThat(test.left().columns()).contains(column));
      assertThat(Tokens.of(condition).parameters()).containsAll(test.right().bareParameters());
    }
  }

  @Provide
  Arbitrary<String> sql() {
    return RandomSql.any();
  }
}
