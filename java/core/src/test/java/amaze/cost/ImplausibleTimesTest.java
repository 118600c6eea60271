package amaze.cost;

import static amaze.cost.Plans.UNIT_PRICES;
import static amaze.cost.Plans.whole;
import static amaze.cost.Plans.work;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;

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

  private static double corrected(double time) {
    return new ImplausibleTimes().milliseconds(time, SCAN, UNIT_PRICES);
  }
}
