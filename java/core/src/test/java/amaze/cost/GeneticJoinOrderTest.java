package amaze.cost;

import static amaze.cost.Plans.joinOfTwoRows;
import static amaze.cost.Plans.work;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GeneticJoinOrderTest {
  @ParameterizedTest
  @CsvSource({"3,0.2", "2,0.8"})
  void fromTheThresholdOnThePlannersCostCountsMost(int threshold, double ratio) {
    PlanWork join = work(joinOfTwoRows());
    assertThat(
            new GeneticJoinOrder(threshold).ratio(0.2, new TimeRule.Comparison(join, join, 0.2, 1)))
        .isCloseTo(ratio, within(1e-9));
  }
}
