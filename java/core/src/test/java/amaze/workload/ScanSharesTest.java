package amaze.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class ScanSharesTest {
  @Test
  void aFewScansAreNoUse() {
    assertThat(ScanShares.of(Map.of("a", 2.0, "b", 3.0), 100)).isEmpty();
  }

  @Property(seed = "1", tries = 500)
  void everyTenantThatExplainsCallsHasAShareAndATableThatIsOnlyDumpedHasNone(
      @ForAll @Size(min = 1, max = 30) List<@IntRange(min = 5, max = 100_000) Integer> calls,
      @ForAll @IntRange(max = 50) int dumps) {
    Map<Integer, Double> scans = new HashMap<>(Map.of(-1, (double) dumps, -2, 1_000.0 + dumps));
    calls.forEach(each -> scans.put(scans.size(), (double) each + dumps));

    Map<Integer, Double> shares =
        ScanShares.of(scans, 1_000 + calls.stream().mapToDouble(each -> each).sum());

    assertThat(shares).hasSize(scans.size() - 1).doesNotContainKey(-1);
    assertThat(shares.values().stream().mapToDouble(each -> each).sum()).isCloseTo(1, within(1e-9));
  }

  @Test
  void theLeastScannedTableCountsWhereTheOthersLeaveCallsUnexplained() {
    Map<String, Double> scans = Map.of("large", 1_000.0, "small", 30.0);

    assertThat(ScanShares.of(scans, 1_030).keySet()).containsExactly("large", "small");
    assertThat(ScanShares.of(scans, 970).keySet()).containsExactly("large");
  }
}
