package amaze.autotune;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.history.statements.ExecutionStats;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LatencyChangeTestTest {
  /** Calls whose times are log-normal around a median. */
  private static ExecutionStats calls(
      Random random, int count, double median, double scatter, double blocks) {
    ExecutionStats sum = ExecutionStats.NONE;
    for (int i = 0; i < count; i++) {
      double time = median * Math.exp(scatter * random.nextGaussian());
      sum = sum.plus(new ExecutionStats(1, time, time * time, 1, blocks));
    }
    return sum;
  }

  /**
   * The share of 2,000 comparisons that find a slowdown. The pages differ in all, so time alone
   * decides.
   */
  private static double alarms(int count, double scatter, double ratio) {
    Random random = new Random(1);
    return IntStream.range(0, 2_000)
            .filter(
                round -> {
                  ExecutionStats before =
                      calls(random, count, Math.exp(0.08 * random.nextGaussian()), scatter, 10);
                  ExecutionStats after =
                      calls(
                          random,
                          count,
                          ratio * Math.exp(0.08 * random.nextGaussian()),
                          scatter,
                          1_000);
                  return LatencyChangeTest.of(before, after, 0, List.of()).isSlower(1, 1);
                })
            .count()
        / 2_000.0;
  }

  @ParameterizedTest
  @CsvSource({"1, 0.3", "3, 1", "10, 0.1", "10, 1.5", "100, 1", "100, 2", "1000, 0.5"})
  void noiseAloneRaisesAtMostTwoAlarmsInAHundred(int count, double scatter) {
    assertThat(alarms(count, scatter, 1)).isLessThanOrEqualTo(0.02);
  }

  @ParameterizedTest
  @CsvSource({"1000, 0.5, 1.7", "30, 0.5, 2.5", "5, 0.5, 8", "1, 0.1, 500"})
  void findsARealSlowdown(int count, double scatter, double ratio) {
    assertThat(alarms(count, scatter, ratio)).isGreaterThan(0.9);
  }

  @Test
  void aBusierMachineNeitherMakesNorInflatesAGain() {
    ExecutionStats before = new ExecutionStats(100, 100, 100, 100, 1_000);
    assertThat(new LatencyChangeTest(before, before, Math.log(3), 0.08).isFaster()).isFalse();
    assertThat(new LatencyChangeTest(before, before.slowedBy(0.3), Math.log(3), 0.08).gain())
        .isBetween(0.89, 0.91);
  }

  @Test
  void blamesNoIndexForLoadForMoreRowsOrForOneLongWait() {
    ExecutionStats before = new ExecutionStats(100, 100, 100, 100, 1_000);
    ExecutionStats slow = new ExecutionStats(100, 1_000, 10_000, 100, 5_000);
    assertThat(new LatencyChangeTest(before, slow, 0, 0.08).isSlower(1, 1)).isTrue();
    assertThat(new LatencyChangeTest(before, slow, Math.log(10), 0.08).isSlower(1, 1)).isFalse();
    assertThat(
            new LatencyChangeTest(
                    before, new ExecutionStats(100, 1_000, 10_000, 100, 1_000), 0, 0.08)
                .isSlower(1, 1))
        .isFalse();
    assertThat(
            new LatencyChangeTest(
                    before, new ExecutionStats(100, 1_000, 10_000, 2_000, 5_000), 0, 0.08)
                .isSlower(1, 1))
        .isFalse();
    assertThat(
            new LatencyChangeTest(
                    before, new ExecutionStats(100, 60_099, 3.6e9, 100, 1_400), 0, 0.08)
                .isSlower(1, 1))
        .isFalse();
    assertThat(LatencyChangeTest.of(before, slow, 0, List.of(-1.0, 0.0, 1.0, 0.0)).isSlower(1, 1))
        .isFalse();
  }
}
