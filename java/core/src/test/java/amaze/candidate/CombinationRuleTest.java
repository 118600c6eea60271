package amaze.candidate;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.Tables;
import amaze.plan.TableAccess;
import java.util.List;
import org.junit.jupiter.api.Test;

class CombinationRuleTest {
  private static final TableAccess ACCESS =
      Tables.access(
          "`Node Type`: `Sort`, `Sort Key`: [`t.e DESC`], `Group Key`: [`t.d`]",
          "`Filter`: `((t.b = 1) AND (t.c > 2) AND (t.a = u.x))`");

  @Test
  void eachRuleOrdersTheColumnsItsOwnWay() {
    assertThat(keys(new FilterColumnsRule(), ACCESS)).contains("[b, c]").doesNotContain("[c, b]");
    assertThat(keys(new SelectionsThenJoins(), ACCESS)).containsExactly("[b, a]");
    assertThat(keys(new GroupingThenSelections(), ACCESS)).containsExactly("[d, b, c, a]");
    assertThat(keys(new SortOrder(), ACCESS)).contains("[e]", "[b, e]", "[a, e]", "[b, d]");
    assertThat(keys(new JoinsThenSelections(), ACCESS)).containsExactly("[a, b]", "[a, c]");
  }

  @Test
  void anIndexOnlyKeyHoldsEveryColumnThatIsReadIfTheyAreFew() {
    TableAccess access =
        Tables.access(
            "`Node Type`: `Aggregate`, `Output`: [`sum(a)`]",
            "`Filter`: `((t.c > 2) AND (t.b = 1))`");

    assertThat(keys(new IndexOnlyScanRule(), access)).containsExactly("[b, c, a]");
    assertThat(keys(new IndexOnlyScanRule(), ACCESS)).isEmpty();
  }

  @Test
  void noOtherRuleCombinesColumnsThatJoinToDifferentTables() {
    TableAccess access =
        Tables.access(
            "`Node Type`: `Result`", "`Filter`: `((t.a = u.x) AND (t.b = u.y) AND (t.c = v.z))`");

    assertThat(
            CombinationRule.ALL.stream()
                .filter(rule -> !(rule instanceof IndexOnlyScanRule || rule instanceof JoinPairs))
                .flatMap(rule -> keys(rule, access).stream())
                .distinct())
        .containsExactlyInAnyOrder("[a]", "[b]", "[c]", "[a, b]");
  }

  @Test
  void twoJoinsArePairedOnlyWhereEachLeavesManyRows() {
    TableAccess access =
        Tables.access(
            "`Node Type`: `Result`", "`Filter`: `((t.a = u.x) AND (t.b = v.y) AND (t.c = w.z))`");

    assertThat(keys(new JoinPairs(), access)).containsExactly("[b, c]", "[c, b]");
  }

  private static List<String> keys(CombinationRule rule, TableAccess access) {
    return rule.keys(access)
        .filter(keys -> !keys.isEmpty())
        .map(keys -> keys.stream().distinct().toList().toString())
        .distinct()
        .toList();
  }
}
