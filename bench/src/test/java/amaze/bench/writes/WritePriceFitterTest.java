package amaze.bench.writes;

import static amaze.whatif.writes.WriteOperation.BTREE_ENTRY;
import static amaze.whatif.writes.WriteOperation.PAGE_IMAGE;
import static amaze.whatif.writes.WriteOperation.PAGE_READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.whatif.writes.WritePrices;
import amaze.whatif.writes.WriteWork;
import java.util.List;
import org.junit.jupiter.api.Test;

class WritePriceFitterTest {
  @Test
  void findsThePricesBehindTheObservationsAndNoneBelowZero() {
    WritePrices prices =
        WritePriceFitter.fit(
            List.of(
                new Observation("", 1, 2000, 70, entry()),
                new Observation("", 1, 7000, 3570, entry().add(PAGE_IMAGE, 0.5)),
                new Observation("", 1, 1990, 70, entry().add(PAGE_READ, 1))));

    assertThat(prices.nanoseconds().get(BTREE_ENTRY)).isCloseTo(2000, within(10.0));
    assertThat(prices.nanoseconds().get(PAGE_IMAGE)).isCloseTo(10_000, within(20.0));
    assertThat(prices.nanoseconds().get(PAGE_READ)).isZero();
    assertThat(prices.walBytes().get(PAGE_IMAGE)).isCloseTo(7000, within(1.0));
  }

  private static WriteWork entry() {
    return new WriteWork().add(BTREE_ENTRY, 1);
  }
}
