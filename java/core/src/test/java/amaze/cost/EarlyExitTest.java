package amaze.cost;

import static amaze.cost.Plans.execution;
import static amaze.cost.Plans.node;
import static amaze.cost.Plans.scan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.plan.Plan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EarlyExitTest {
  @ParameterizedTest
  @CsvSource({"(x.e = 1),1000,0.202", "(x.a @> 1),1000,0.971", "(x.e = 1),90000,0.0003"})
  void theFewerRowsPassAFilterTheFurtherAScanRunsUnderALimit(
      String filter, int passing, double share) {
    assertThat(execution(limited(filter, passing), 1).inputs().get(0).share())
        .isCloseTo(share, within(0.0005));
  }

  @Test
  void whatTodaysScanHasReadHoldsForAnyThatKeepsItsFilter() {
    Plan today = Plans.plan(limited("(x.e = 1)", 1000));
    QueryProfile query = Plans.profile(today, false);
    EarlyExit.Driver driver =
        EarlyExit.drivers(Plans.ROWS.count(today, query)).findFirst().orElseThrow();
    QueryProfile observed = query.with(EarlyExit.USUAL.observing(driver, 1));

    assertThat(share(limited("(x.e = 1)", 2000), observed)).isEqualTo(1);
    assertThat(share(limited("(x.e = 1)", 90_000), observed)).isLessThan(0.001);
  }

  private static double share(String root, QueryProfile query) {
    return new LoopEstimator(query, 1)
        .run(Plans.ROWS.count(Plans.plan(root), query))
        .inputs()
        .get(0)
        .share();
  }

  private static String limited(String filter, int passing) {
    return node(
        "Limit",
        10,
        50_000.0 / passing,
        "",
        scan("Index Scan", "x", passing, 5000, "`Filter`: `" + filter + "`"));
  }
}
