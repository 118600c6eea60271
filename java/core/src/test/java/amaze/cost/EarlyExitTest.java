package amaze.cost;

import static amaze.cost.Plans.model;
import static amaze.cost.Plans.node;
import static amaze.cost.Plans.plan;
import static amaze.cost.Plans.scan;
import static amaze.cost.Plans.work;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EarlyExitTest {
  @ParameterizedTest
  @CsvSource({"(x.e = 1),198", "(x.a @> 1),990"})
  void aFilteredScanUnderALimitReadsMoreThanPlanned(String filter, double added) {
    PlanWork plan =
        work(
            node(
                "Limit",
                10,
                10,
                "",
                scan("Index Scan", "x", 1000, 1000, "`Filter`: `" + filter + "`")));
    assertThat(model(new EarlyExit()).milliseconds(plan) - model().milliseconds(plan))
        .isCloseTo(added, within(1e-6));
  }
}
