package amaze.workload;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.sql.Tokens;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiteralSubstitutionTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          select a - $1, $2 from t           => select a - -5, null from t        => select a - -5, null from t
          select f($1) from t                => drop table u; select f('x') from t; => select f('x') from t
          select a in ($1 /*, ... */) from t => select a in (1, 2, 3) from t      => select a in (1, 2, 3 ) from t
          select $1, date $3, $2             => select $1, date '2020-01-01', $2  => select $1, date '2020-01-01', $2
          select $1 from t where a = $2      => select 1 from t where a = 'cut sh =>
          select $1 from t                   => select evil() from t              =>
          """)
  void copiesOnlyLiterals(String normalised, String sampled, String expected) {
    LiteralSubstitution example = new LiteralSubstitution(normalised, Tokens.of(normalised));
    example.takeLiteralsOf(sampled);

    assertThat(example.sql().orElse(null)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          select b > $1 where t."a" = $2 => (-5)::integer      => select b > $1 where t."a" = '-5'
          select a = any($1)             => '{1,2}'::integer[] => select a = any('{1,2}')
          select a = $1                  => 'cut sh            =>
          select a = $1 + b              => 5::integer         =>
          select t.a = $1, u.a = $2      => 5::integer         =>
          """)
  void putsAConstantWhereItsPlaceIsClear(String normalised, String constant, String expected) {
    LiteralSubstitution example = new LiteralSubstitution(normalised, Tokens.of(normalised));
    example.takeConstant("a", "=", constant);

    assertThat(example.sql().orElse(null)).isEqualTo(expected);
  }
}
