package amaze.candidate;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.plan.TableAccess;
import org.junit.jupiter.api.Test;

class JoinPairsTest {
  @Test
  void pairsTwoJoinsOnlyWhereEachLeavesManyRows() {
    TableAccess access = Rules.where("((t.a = u.x) AND (t.b = v.y) AND (t.c = w.z))");

    assertThat(Rules.keys(new JoinPairs(), access)).containsExactly("[b, c]", "[c, b]");
  }
}
