package amaze.cost;

import static amaze.cost.Plans.ROWS;
import static amaze.cost.Plans.filtered;
import static amaze.cost.Plans.hashJoin;
import static amaze.cost.Plans.plan;
import static amaze.cost.Plans.profile;
import static amaze.cost.Plans.whole;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.plan.Plan;
import org.junit.jupiter.api.Test;

class FilteredDistinctValuesTest {
  @Test
  void unknownValuesSelectKeysThatAreInUse() {
    assertThat(joined("(k.b = $1)", 10, false)).isCloseTo(100_000 * 10 / 50.0, within(1e-6));
    assertThat(joined("(k.b = 7)", 10, true)).isCloseTo(100_000 * 10 / 50.0, within(1e-6));
  }

  @Test
  void knownValuesAndWideFiltersAreLeftToOthers() {
    assertThat(joined("(k.b = 7)", 10, false)).isCloseTo(100_000 * 10 / 5000.0, within(1e-6));
    assertThat(joined("(k.b = $1)", 1000, false)).isCloseTo(100_000 * 1000 / 5000.0, within(1e-6));
  }

  /** The key has 5,000 values, of which the other table uses 50. */
  private static double joined(String filter, double keys, boolean assumesValues) {
    Plan plan = plan(hashJoin("Inner", "(r.c = k.a)", whole("r"), filtered("k", keys, filter)));
    return ROWS.count(plan, profile(plan, assumesValues)).rows().output();
  }
}
