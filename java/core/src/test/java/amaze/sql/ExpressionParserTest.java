package amaze.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.Mutants;
import amaze.sql.Expression.Syntax;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionParserTest {
  /** Operators that associate to the left, from those that bind least. */
  private static final List<List<String>> OPERATORS =
      List.of(List.of("||", "->"), List.of("+", "-"), List.of("*", "/", "%"), List.of("^"));

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          a or not b and c != 1                     => OR(a, AND(NOT not(b), OPERATOR <>(c, 1)))
          a not between 1 and 2 and b               => AND(BETWEEN NOT BETWEEN(a, 1, 2), b)
          a in (1, (2)) is not true                 => IS IS NOT TRUE(IN IN(a, 1, 2))
          a in (select b, c from t)                 => IN IN(a, OPAQUE(b, c, t))
          a is not distinct from b + 1              => IS IS NOT DISTINCT FROM(a, OPERATOR +(b, 1))
          a not ilike 'x' || b                      => LIKE NOT ILIKE(a, OPERATOR ||('x', b))
          t.a <> ALL ('{}'::int[])                  => QUANTIFIED <>(t.a, CAST int[]('{}'))
          a OPERATOR(public.=) ANY (ARRAY[$1, 2])   => QUANTIFIED public.=(a, ARRAY array($1, 2))
          -a::time with time zone * - 2             => OPERATOR *(OPERATOR -(CAST time with time zone(a)), OPERATOR -(2))
          date '2020-01-01' - interval '1' day      => OPERATOR -(CAST date('2020-01-01'), CAST interval('1'))
          CAST(a AS numeric(5, 2)) COLLATE "C"      => COLLATE "C"(CAST numeric(5, 2)(a))
          at at time zone 'UTC' > current_date      => OPERATOR >(AT_TIME_ZONE(at, 'UTC'), CALL current_date())
          s.f(a[1], left(b, 2))                     => CALL s.f(SUBSCRIPT(a, 1), CALL left(b, 2))
          substring(a from 1 for 2)                 => CALL substring(a, 1, 2)
          (a, b) > ROW(1, 2)                        => OPERATOR >(ROW(a, b), ROW row(1, 2))
          case when a and b then 1 end = t.end      => OPERATOR =(OPAQUE(OPAQUE(AND(a, b), 1)), t.end)
          t.or = 1 and (hashed SubPlan 1)           => AND(OPERATOR =(t.or, 1), OPAQUE())
          sum(a) filter (where b) > (InitPlan 1).c  => OPERATOR >(OPAQUE(a, OPAQUE(b)), OPAQUE(OPAQUE()))
          """)
  void parses(String sql, String tree) {
    assertThat(show(Tokens.of(sql).expression())).isEqualTo(tree);
  }

  @Test
  void readsTheDirectionOfASortKey() {
    assertThat(List.of("a", "a + 1 DESC", "a DESC NULLS LAST", "nulls ASC NULLS FIRST", "t.desc"))
        .map(key -> SortKey.of(Tokens.of(key)))
        .map(key -> key.value().text() + " " + key.descending() + " " + key.nullsFirst())
        .containsExactly(
            "a false false",
            "a + 1 true true",
            "a true false",
            "nulls false true",
            "t.desc false false");
  }

  @Test
  void noTreeIsDeeperThanTheLimit() {
    int many = 20_000;
    for (String sql :
        List.of(
            "a" + " + a".repeat(many),
            "not ".repeat(many) + "a",
            "f(".repeat(many) + ")".repeat(many),
            "case when ".repeat(many) + " end".repeat(many))) {
      assertThat(height(Tokens.of(sql).expression())).isEqualTo(ExpressionParser.DEEPEST);
    }
    assertThat(Tokens.of("a" + " or a".repeat(many)).expression().disjuncts()).hasSize(many + 1);
  }

  @Property(seed = "1", tries = 500)
  void bracketsThatPrecedenceImpliesChangeNothing(@ForAll long seed) {
    assertThat(show(Tokens.of(arithmetic(new Random(seed), 0, "%s")).expression()))
        .isEqualTo(show(Tokens.of(arithmetic(new Random(seed), 0, "(%s)")).expression()))
        .doesNotContain("OPAQUE");
  }

  @Property(seed = "1", tries = 3000)
  void theArgumentsOfEachNodeLieWithinItInOrder(@ForAll("texts") String sql) {
    Tokens tokens = Tokens.of(sql);

    assertThat(tokens.expression().tokens()).isEqualTo(tokens);
    for (Expression node : tokens.expression().nodes()) {
      int end = node.tokens().start();
      for (Expression argument : node.arguments()) {
        assertThat(argument.tokens().start()).isGreaterThanOrEqualTo(end);
        end = argument.tokens().end();
      }
      assertThat(end).isLessThanOrEqualTo(node.tokens().end());
    }
  }

  @Provide
  Arbitrary<String> texts() {
    return Mutants.of(
        "a NOT BETWEEN 1 AND date '2' + $1 OR NOT (b, c) IN (SELECT d[1] FROM t) IS DISTINCT FROM e",
        "CASE WHEN t.a OPERATOR(s.=) ANY (ARRAY[1]::int[]) THEN CAST(b AS text) END COLLATE c LIKE f(x AT TIME ZONE 'UTC')");
  }

  private static String arithmetic(Random random, int level, String operation) {
    if (level == OPERATORS.size()) {
      return List.of("a", "t.b", "1", "$2", "f(c)", "d::int", "- e").get(random.nextInt(7));
    }
    List<String> signs = OPERATORS.get(level);
    String sql = arithmetic(random, level + 1, operation);
    for (int i = random.nextInt(3); i > 0; i--) {
      String sign = signs.get(random.nextInt(signs.size()));
      sql =
          String.format(
              operation, sql + " " + sign + " " + arithmetic(random, level + 1, operation));
    }
    return sql;
  }

  private static int height(Expression node) {
    return node.arguments().stream().mapToInt(argument -> 1 + height(argument)).max().orElse(0);
  }

  private static String show(Expression node) {
    if (node.is(Syntax.COLUMN, Syntax.CONSTANT, Syntax.PARAMETER)) {
      return node.text();
    }
    String name = (node.qualifier().isEmpty() ? "" : node.qualifier() + ".") + node.name();
    return (node.type() + " " + name).strip()
        + node.arguments().stream()
            .map(ExpressionParserTest::show)
            .collect(joining(", ", "(", ")"));
  }
}
