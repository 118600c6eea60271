package amaze.cost;

import static amaze.cost.Plans.filtered;
import static amaze.cost.Plans.node;
import static amaze.cost.Plans.rows;
import static amaze.cost.Plans.scan;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ScanRowsTest {
  @Test
  void theConditionThatMinAndMaxAddReadsTheWholeIndex() {
    String scan =
        Plans.scan(
            "Index Scan", "x", 5, 4000, "`Index Cond`: `(a IS NOT NULL)`, `Filter`: `(b = 1)`");

    assertThat(Plans.rows(scan).input()).isEqualTo(100_000);
  }

  @Test
  void thatConditionReadsFewRowsOfAColumnThatIsMostlyNull() {
    String scan =
        Plans.scan(
            "Index Scan", "x", 1, 3.5, "`Index Cond`: `(a IS NOT NULL)`, `Filter`: `(b = 1)`");
    assertThat(Plans.rows(scan).input()).isBetween(199.0, 201.0);
  }

  @Test
  void aCheapScanWithNoIndexConditionReadsAPartialIndex() {
    assertThat(rows(scan("Index Scan", "x", 60, 11.5, "`Filter`: `(x.e = 1)`")).input())
        .isBetween(199.0, 201.0);
  }

  @Test
  void aSequentialScanReadsItsTableAndAPartitionItsShare() {
    assertThat(rows(filtered("x", 10, "(x.e = 1)"))).isEqualTo(new RowCounts(10, 100_000));
    assertThat(rows(scan("Seq Scan", "x", 10, 500, "`Filter`: `(x.e = 1)`")).input())
        .isEqualTo(25_000);
  }

  @Test
  void aBitmapScanReadsWhatItsIndexGives() {
    String bitmap = node("Bitmap Index Scan", 400, 10, "");
    assertThat(rows(scan("Bitmap Heap Scan", "x", 10, 900, "`Filter`: `(x.e = 1)`", bitmap)))
        .isEqualTo(new RowCounts(10, 400));
  }

  @Test
  void aLookupReadsTheRowsOfOneValueBeforeItsFilter() {
    assertThat(
            rows(
                scan(
                    "Index Scan",
                    "x",
                    4,
                    80,
                    "`Index Cond`: `(x.a = y.a)`, `Filter`: `(x.e = 1)`")))
        .isEqualTo(new RowCounts(4, 20));
  }
}
