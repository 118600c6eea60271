package amaze.whatif.size;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyBlockEstimatorTest {
  /** The counts are those that a sample of 2% of the blocks is expected to give. */
  @ParameterizedTest
  @CsvSource({"0, 8", "0.5, 8", "0.9, 30"})
  void recoversAMixOfLoneAndSpreadKeys(double loneShare, int spread) {
    double q = 0.02;
    double once = 1e7 * (1 - loneShare);
    double twice = once * (spread - 1) / 2 * q / (1 - q);
    double thrice = twice * (spread - 2) / 3 * q / (1 - q);

    KeyBlockEstimator fitted = KeyBlockEstimator.fit(q, 1e7, twice, thrice);

    assertThat(fitted.loneShare()).isCloseTo(loneShare, within(0.01));
    assertThat(fitted.blocks(1)).isCloseTo(spread, withinPercentage(2));
  }
}
