package amaze.advisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.withinPercentage;

import amaze.catalog.Bytes;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BudgetTest {
  @ParameterizedTest
  @CsvSource({
    "2GB, 2147483648",
    "500 mb, 524288000",
    "1.5GiB, 1610612736",
    "' 10 % ', 100",
    "150%, 1500",
    "256kB, 262144",
    "8192, 8192",
    ".5 kb, 512",
    "0, 0"
  })
  void readsSizesAndShares(String text, long bytes) {
    assertThat(resolve(text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "GB", "2 gigs", "1,5GB", "-1%", "1e99999", "2GB; DROP", "NaN"})
  void refusesAnythingElse(String text) {
    assertThat(catchThrowableOfType(AmazeException.class, () -> Budget.parse(text)).hint())
        .isPresent();
  }

  @Property(seed = "1", tries = 2000)
  void isNeverNegativeAndNeverOverflows(@ForAll("budgets") String text) {
    try {
      assertThat(resolve(text)).isBetween(0L, 1L << 60);
    } catch (AmazeException refusal) {
      assertThat(refusal.sqlState()).isEqualTo(SqlState.INVALID_PARAMETER);
    }
  }

  @Property(seed = "1")
  void readsWhatAmazePrints(@ForAll @LongRange(min = 1, max = 1L << 55) long bytes) {
    assertThat(resolve(new Bytes(bytes).toString())).isCloseTo(bytes, withinPercentage(5));
  }

  @Provide
  Arbitrary<String> budgets() {
    return Arbitraries.of("9", "99999999", "0", ".", "-", " ", "%", "PB", "kB", "b")
        .list()
        .ofMaxSize(6)
        .map(parts -> String.join("", parts));
  }

  private static long resolve(String text) {
    return Budget.parse(text).resolve(() -> new Bytes(1000)).value();
  }
}
