package amaze.cost;

import static amaze.cost.Plans.joinOfTwoRows;
import static amaze.cost.Plans.node;
import static amaze.cost.Plans.rows;
import static amaze.cost.Plans.whole;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class LimitRowsTest {
  @Test
  void aLimitThatCutsDoesNotGrowWithItsInput() {
    String join =
        node(
            "Hash Join",
            50,
            9000,
            "`Join Type`: `Inner`, `Hash Cond`: `(x.a = y.a)`",
            whole("x"),
            whole("y"));
    assertThat(rows(node("Limit", 10, 9000, "", join)).output()).isEqualTo(10);
  }

  @Test
  void oneThatDoesNotShowLetsAllThrough() {
    assertThat(rows(node("Limit", 1, 9000, "", joinOfTwoRows())).output())
        .isCloseTo(2, within(1e-9));
  }
}
