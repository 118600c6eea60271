package amaze.cost;

import static amaze.cost.Plans.filtered;
import static amaze.cost.Plans.hashJoin;
import static amaze.cost.Plans.rows;
import static amaze.cost.Plans.whole;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AntiJoinRowsTest {
  @Test
  void aTenthIsLeftWhereEveryRowSeemsToHaveAMatch() {
    String tested = filtered("x", 1000, "(x.e = 1)");
    assertThat(rows(hashJoin("Anti", "(x.a = y.a)", tested, whole("y"))).output()).isEqualTo(100);
    assertThat(rows(hashJoin("Right Anti", "(x.a = y.a)", whole("y"), tested)).output())
        .isEqualTo(100);
  }
}
