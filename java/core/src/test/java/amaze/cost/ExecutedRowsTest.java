package amaze.cost;

import static amaze.cost.Plans.execution;
import static amaze.cost.Plans.rows;
import static amaze.cost.Plans.scan;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ExecutedRowsTest {
  private static final String SCAN =
      scan(
          "Seq Scan",
          "x",
          5,
          2250,
          "`Filter`: `(x.e = 1)`, `Actual Rows`: 700, `Actual Loops`: 3, `Rows Removed by Filter`: 300");

  @Test
  void whatWasCountedStandsBeforeAnyEstimate() {
    assertThat(rows(SCAN)).isEqualTo(new RowCounts(700, 1000));
    assertThat(execution(SCAN, 1).rowsRead()).isEqualTo(3000);
  }
}
