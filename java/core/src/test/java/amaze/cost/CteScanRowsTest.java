package amaze.cost;

import static amaze.cost.Plans.joinOfTwoRows;
import static amaze.cost.Plans.node;
import static amaze.cost.Plans.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class CteScanRowsTest {
  @Test
  void aFilterKeepsAtLeastATwentieth() {
    String cte = Plans.whole("x").replaceFirst("\\{", "{`Subplan Name`: `CTE c`, ");
    assertThat(rows(node("CTE Scan", 1, 1, "`CTE Name`: `c`", cte)).output()).isEqualTo(5000);
  }

  @Test
  void itReadsTheRowsThatWereCountedForItsCte() {
    String cte =
        joinOfTwoRows()
            .replaceFirst("\\{", "{`Subplan Name`: `CTE c`, `Parent Relationship`: `InitPlan`, ");
    assertThat(rows(node("CTE Scan", 1, 1, "`CTE Name`: `c`", cte)).output())
        .isCloseTo(2, within(1e-9));
  }
}
