package amaze.cost;

import static amaze.cost.Plans.UNIT_PRICES;
import static amaze.cost.Plans.whole;
import static amaze.cost.Plans.work;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImplausibleTimesTest {
  private static final PlanWork SCAN = work(whole("x"));
  private static final double SIX_PASSES = 6 * 101_001;

  @Property(seed = "1")
  void aSlowerPlanStaysSlowerAndOnlyAnImplausibleOneShrinks(
      @ForAll @DoubleRange(min = 1, max = 1e12) double time) {
    assertThat(corrected(2 * time)).isGreaterThan(corrected(time));
    assertThat(corrected(time) < time).isEqualTo(time > SIX_PASSES);
    assertThat(corrected(time)).isLessThan(4 * SIX_PASSES);
  }

  @ParameterizedTest
  @CsvSource({
    // Both times are implausible, and so look alike: 1.1 or 0.8.
    "1.1, 5, 1, 5",
    "0.8, 0.04, 1, 0.8",
    "0.8, 0.04, 100, 0.04",
    "0.8, 0.04, 0.1, 0.2"
  })
  void aSlowdownIsNotReducedAndAMeasuredTimeDecidesAGain(
      double reduced, double priced, double measured, double expected) {
    assertThat(
            new ImplausibleTimes()
                .ratio(reduced, new TimeRule.Comparison(SCAN, SCAN, priced, measured)))
        .isCloseTo(expected, within(1e-9));
  }

  private static double corrected(double time) {
    return new ImplausibleTimes().milliseconds(time, SCAN, UNIT_PRICES);
  }
}
