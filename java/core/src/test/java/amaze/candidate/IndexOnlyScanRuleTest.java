package amaze.candidate;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.Tables;
import amaze.plan.TableAccess;
import org.junit.jupiter.api.Test;

class IndexOnlyScanRuleTest {
  @Test
  void holdsEveryColumnThatIsReadIfTheyAreFew() {
    TableAccess access =
        Tables.access(
            "`Node Type`: `Aggregate`, `Output`: [`sum(a)`]",
            "`Filter`: `((t.c > 2) AND (t.b = 1))`");

    assertThat(Rules.keys(new IndexOnlyScanRule(), access)).containsExactly("[b, c, a]");
    assertThat(Rules.keys(new IndexOnlyScanRule(), Rules.EVERY_USE)).isEmpty();
  }
}
