package amaze.cost;

import static amaze.cost.Plans.filtered;
import static amaze.cost.Plans.plan;
import static amaze.cost.Plans.scans;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.Tables;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BuiltInConditionsTest {
  @Test
  void keepsComparisonsOfOwnColumnsWithConstants() {
    assertThat(
            conditions(
                "(((x.code)::text = ANY ('{a,b}'::text[])) AND (f(x.n) > 1) AND ((x.n < 5) OR (x.n IS NULL)))"))
        .contains("((code)::text = ANY ('{a,b}'::text[])) AND ((n < 5) OR (n IS NULL))");
  }

  @ParameterizedTest
  @ValueSource(strings = {"(COALESCE(x.n, 4) = 4)", "(substr((x.code)::text, 1, 1) = 'b'::text)"})
  void andPostgresOwnQuickFunctions(String filter) {
    assertThat(conditions(filter)).contains(filter.replace("x.", ""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(nextval('s'::regclass) > x.n)",
        "(x.n = y.n)",
        "(x.n = $1)",
        "(x.n = (SubPlan 1))",
        "(x.n = (InitPlan 1).col1)",
        "(hashed SubPlan 1)",
        "(x.n OPERATOR(public.=) 1)",
        "((x.n)::public.mine = '1')",
        "((x.mood)::text = 'a'::text)",
        "(x.n > random())",
        "(public.lower(x.code) = 'a'::text)"
      })
  void leavesOutAllThatCouldRunAUsersCodeOrNeedsOtherRows(String filter) {
    assertThat(conditions(filter)).isEmpty();
  }

  private static Optional<String> conditions(String filter) {
    return BuiltInConditions.of(scans(plan(filtered("x", 1, filter)), Tables.TYPED).all().get(0));
  }
}
