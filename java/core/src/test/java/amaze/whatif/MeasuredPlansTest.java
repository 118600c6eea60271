package amaze.whatif;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.Tables;
import amaze.index.Index;
import amaze.plan.PlanEstimate;
import amaze.plan.PlanFeatures;
import amaze.plan.PlanSummary;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;

class MeasuredPlansTest {
  @Property(seed = "1", tries = 100)
  void aPlanSharesTheErrorOfAnotherAsFarAsTheyAreAlike(
      @ForAll @DoubleRange(min = 0.01, max = 5) double ratio) {
    MeasuredPlans plans = new MeasuredPlans();

    plans.put(plan("Index Scan", "(a)"), new Measurement(1, ratio, false, false));

    assertThat(plans.corrected(plan("Index Scan", "(a, b)")).ratio())
        .isCloseTo(ratio, within(1e-9));
    assertThat(plans.corrected(plan("Index Only Scan", "(a, c)")).ratio())
        .isBetween(Math.min(0.5, ratio), Math.max(0.5, ratio));
    assertThat(plans.corrected(plan("Index Scan", "(b)")).ratio()).isEqualTo(0.5);
  }

  private static PlanEstimate plan(String node, String keys) {
    Index index = Tables.index(keys);
    PlanSummary.Line line = new PlanSummary.Line(0, node, "t", "t", "", List.of(index), 1, false);
    return new PlanEstimate(
        1,
        0,
        1,
        0.5,
        0,
        Map.of(index, 1.0),
        List.of(),
        new PlanSummary(List.of(line)),
        new PlanFeatures(List.of(), 0, 0));
  }
}
