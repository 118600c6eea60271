package amaze.cost;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.cost.JoinClauses.Equality;
import amaze.plan.Operand.Reference;
import amaze.sql.Quoting;
import amaze.sql.SqlText;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JoinClausesTest {
  @Test
  void findsEqualColumnsThroughCastsAndWithoutTheScansAlias() {
    JoinClauses tests =
        parse("((item = u.item) AND ((\"Odd t\".code)::text = (u.code)::text))", "t");

    assertThat(tests)
        .isEqualTo(
            new JoinClauses(
                List.of(
                    new Equality(new Reference("t", "item"), new Reference("u", "item")),
                    new Equality(new Reference("Odd t", "code"), new Reference("u", "code"))),
                false,
                false,
                0,
                List.of()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "((t.a = u.a) OR (t.b = u.b))",
        "(t.a <> u.a)",
        "(t.a = ANY (u.list))",
        "(a = 5)",
        "(a = true)",
        "(t.a = t.b)"
      })
  void takesNothingElseForAnEquality(String condition) {
    assertThat(parse(condition, "t").equalities()).isEmpty();
  }

  @Test
  void tellsAJoinOnExpressionsFromAFilter() {
    assertThat(parse("(substr(t.zip, 1, 2) = substr(u.zip, 1, 2))", ""))
        .isEqualTo(new JoinClauses(List.of(), true, false, 1, List.of()));
  }

  @Test
  void aComparisonWithAnotherRelationKeepsAThirdUnlessItAsksForUnequalValues() {
    JoinClauses tests = parse("((a > u.a) AND (a < v.a) AND (b <> u.b) AND (c > 5))", "t");

    assertThat(tests.comparisons()).isEqualTo(3);
    assertThat(tests.keptBy("u"::equals)).isEqualTo(1.0 / 3);
    assertThat(tests.keptBy(any -> true)).isEqualTo(1.0 / 9);
  }

  @Property(seed = "1")
  void readsAnyText(@ForAll @StringLength(max = 40) String text) {
    assertThat(parse("((t.a = u.a) AND (t.b = " + Quoting.literal(text) + "))", "").equalities())
        .hasSize(1);
  }

  private static JoinClauses parse(String condition, String alias) {
    return JoinClauses.parse(new SqlText(condition), alias);
  }
}
