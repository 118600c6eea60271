package amaze.cost;

import static amaze.cost.Plans.filtered;
import static amaze.cost.Plans.lookup;
import static amaze.cost.Plans.model;
import static amaze.cost.Plans.work;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;

class RecordedBlocksTest {
  @Test
  void callsThatTouchFewBlocksGainNothingFromTheEndOfAScan() {
    assertThat(ratio(3)).isEqualTo(1);
    assertThat(ratio(1000)).isLessThan(0.01);
  }

  private static double ratio(double recorded) {
    PlanWork scan = work(filtered("x", 20, "(x.a = 1)"));
    QueryProfile query =
        scan.query()
            .with(
                new Observation(
                    Optional.of(recorded), false, Optional.empty(), Double.POSITIVE_INFINITY));
    return model(new RecordedBlocks())
        .ratio(new PlanWork(query, scan.work(), scan.cost(), 0), work(lookup("x", "y")), 1);
  }
}
