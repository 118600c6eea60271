package amaze.cost;

import static amaze.cost.Plans.filtered;
import static amaze.cost.Plans.lookup;
import static amaze.cost.Plans.loop;
import static amaze.cost.Plans.node;
import static amaze.cost.Plans.plan;
import static amaze.cost.Plans.scan;
import static amaze.cost.Plans.work;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class ScanWorkTest {
  @Test
  void aSequentialScanReadsEveryPageAndFiltersEveryRow() {
    Work work = work(filtered("x", 10, "(x.e = 1)")).work();
    assertThat(work.count(Operation.SEQUENTIAL_PAGE)).isEqualTo(1000);
    assertThat(work.count(Operation.SEQUENTIAL_ROW)).isEqualTo(100_000);
    assertThat(work.count(Operation.FILTER_COST)).isCloseTo(250, within(1e-6));
  }

  @Test
  void aSecondBitmapOfTheSameRowsSavesNoHeapPage() {
    String bitmap = node("Bitmap Index Scan", 500, 0, "");
    String both = node("BitmapAnd", 3, 0, "", bitmap, bitmap);

    // The costs are the planner's for fetching 500 rows and 3.
    assertThat(
            work(scan("Bitmap Heap Scan", "x", 500, 11.55, "", both))
                .work()
                .count(Operation.INDEX_SCAN_COST))
        .isCloseTo(
            work(scan("Bitmap Heap Scan", "x", 500, 848.5, "", bitmap))
                .work()
                .count(Operation.INDEX_SCAN_COST),
            within(1.0));
  }

  @Test
  void eachLookupDescendsOnceAndOnlyAnIndexOnlyScanSparesTheHeap() {
    String plan = loop("Inner", filtered("x", 10, "(x.e = 1)"), lookup("y", "x"));
    assertThat(work(plan).work().count(Operation.INDEX_DESCENT)).isEqualTo(10);
    assertThat(work(plan).work().count(Operation.HEAP_FETCH)).isEqualTo(200);
    assertThat(
            work(plan.replace("Index Scan", "Index Only Scan")).work().count(Operation.HEAP_FETCH))
        .isZero();
  }
}
