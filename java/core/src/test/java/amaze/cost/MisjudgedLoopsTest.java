package amaze.cost;

import static amaze.cost.Plans.filtered;
import static amaze.cost.Plans.lookup;
import static amaze.cost.Plans.loop;
import static amaze.cost.Plans.scan;
import static amaze.cost.Plans.work;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;

class MisjudgedLoopsTest {
  private static final String OUTER = filtered("x", 1, "(x.e = 1)");
  private static final PlanWork RESCAN =
      work(loop("Inner", OUTER, scan("Seq Scan", "y", 20, 2250, "`Parent Relationship`: `Inner`")));
  private static final PlanWork LOOKUP = work(loop("Inner", OUTER, lookup("y", "x")));

  @Test
  void timeThatThePlanCannotExplainGoesAwayWithTheLoop() {
    assertThat(ratio(RESCAN, LOOKUP, 75)).isCloseTo(0.05, within(1e-9));
  }

  @Test
  void nothingChangesWhereTheTimeIsExplainedOrTheLoopStays() {
    assertThat(
            List.of(ratio(RESCAN, LOOKUP, 7), ratio(RESCAN, RESCAN, 75), ratio(LOOKUP, LOOKUP, 75)))
        .containsOnly(0.5);
  }

  private static double ratio(PlanWork today, PlanWork other, double measured) {
    return new MisjudgedLoops().ratio(0.5, new TimeRule.Comparison(today, other, 0.5, measured));
  }
}
