package amaze.candidate;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.plan.TableAccess;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CombinationRuleTest {
  @Test
  void noOtherRuleCombinesColumnsThatJoinToDifferentTables() {
    TableAccess access = Rules.where("((t.a = u.x) AND (t.b = u.y) AND (t.c = v.z))");

    assertThat(
            StatementCandidates.RULES.stream()
                .map(Map.Entry::getValue)
                .filter(rule -> rule instanceof CombinationRule)
                .filter(rule -> !(rule instanceof IndexOnlyScanRule || rule instanceof JoinPairs))
                .flatMap(rule -> Rules.keys((CombinationRule) rule, access).stream())
                .distinct())
        .containsExactlyInAnyOrder("[a]", "[b]", "[c]", "[a, b]");
  }
}
