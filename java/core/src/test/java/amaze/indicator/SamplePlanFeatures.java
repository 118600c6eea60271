package amaze.indicator;

import amaze.plan.PlanFeatures;
import java.util.List;

/** Plans for the indicator's tests: a scan of a table, and a search of it. */
final class SamplePlanFeatures {
  private static final float ROWS = 1_000_000;

  private SamplePlanFeatures() {}

  static PlanFeatures scan(float rows) {
    return of("Seq Scan", PlanFeatures.Trait.FILTERS.bit(), 20_000, rows, "");
  }

  static PlanFeatures search(float rows) {
    int traits = PlanFeatures.Trait.NEW_INDEX.bit() | PlanFeatures.Trait.SEARCHES.bit();
    return of("Index Scan", traits, 4 + rows / 2, rows, "a");
  }

  /** A search for so many rows, which has taken this share of the scan's time. */
  static MeasuredPlanPair outcome(int rows, double ratio) {
    return new MeasuredPlanPair(
        "q" + rows, scan(rows), search(rows), (24 + rows / 2.0) / 20_020, ratio);
  }

  private static PlanFeatures of(String type, int traits, float cost, float rows, String column) {
    PlanFeatures.Source source =
        column.isEmpty()
            ? new PlanFeatures.Source("t", "", ROWS, 10_000, 0, 0, 0)
            : new PlanFeatures.Source("t", column, ROWS, 10_000, ROWS / rows, 1, 1);
    return new PlanFeatures(
        List.of(
            new PlanFeatures.Node(
                0,
                type,
                traits,
                1,
                cost,
                rows,
                rows,
                1,
                1,
                1,
                cost,
                source,
                PlanFeatures.Causes.NONE)),
        0,
        0);
  }
}
