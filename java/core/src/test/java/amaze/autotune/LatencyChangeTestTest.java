package amaze.autotune;

import static amaze.autotune.MachineDrift.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.history.statements.ExecutionStats;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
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
                  return LatencyChangeTest.of(before, after, UNKNOWN, List.of()).isSlower(1, 1);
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

  private static MachineDrift slowerBy(double factor) {
    return new MachineDrift(Math.log(factor), 3);
  }

  /**
   * The share of 2,000 comparisons that find a gain in any of an index's statements. In one period
   * of three, other load makes all statements take up to three times as long.
   */
  private static double gains(int count, int statements, int controls, double ratio, double pages) {
    Random random = new Random(2);
    int found = 0;
    for (int round = 0; round < 2_000; round++) {
      double[] load = random.doubles(2).map(share -> Math.max(1, 6 * share - 3)).toArray();
      BiFunction<Double, Double, ExecutionStats> period =
          (time, blocks) ->
              calls(random, count, time * Math.exp(0.08 * random.nextGaussian()), 0.5, blocks);
      List<Double> ratios = new ArrayList<>();
      for (int i = 0; i < controls; i++) {
        ratios.add(
            Math.log(
                period.apply(load[1], 9.0).milliseconds()
                    / period.apply(load[0], 9.0).milliseconds()));
      }
      boolean any = false;
      for (int i = 0; i < statements; i++) {
        ExecutionStats before = period.apply(load[0], 1_000.0);
        ExecutionStats after = period.apply(load[1] * ratio, 1_000 * pages);
        any |=
            LatencyChangeTest.of(before, after, MachineDrift.of(ratios), List.of())
                .isFaster(statements);
      }
      found += any ? 1 : 0;
    }
    return found / 2_000.0;
  }

  @ParameterizedTest
  @CsvSource({"5, 1, 0", "20, 1, 1", "400, 1, 0", "400, 1, 1", "100, 10, 0", "100, 10, 10"})
  void loadAloneShowsAtMostTwoGainsInAHundred(int count, int statements, int controls) {
    assertThat(gains(count, statements, controls, 1, 1)).isLessThanOrEqualTo(0.02);
  }

  @ParameterizedTest
  @CsvSource({"5, 0, 0.05, 0.05", "100, 0, 0.25, 0.25", "100, 0, 0.1, 1", "100, 10, 0.2, 1.5"})
  void findsARealGainWithOrWithoutFewerPages(int count, int controls, double ratio, double pages) {
    assertThat(gains(count, 1, controls, ratio, pages)).isGreaterThan(0.9);
  }

  @Test
  void aModestGainNeedsFewerPagesOrControlsThatHaveNotGained() {
    ExecutionStats before = new ExecutionStats(1_000, 1_000, 1_000, 1_000, 100_000);
    ExecutionStats samePages = before.slowedBy(0.6);
    ExecutionStats fewerPages = new ExecutionStats(1_000, 600, 360, 1_000, 60_000);
    assertThat(new LatencyChangeTest(before, fewerPages, UNKNOWN, 0.08).isFaster(1)).isTrue();
    assertThat(new LatencyChangeTest(before, samePages, UNKNOWN, 0.08).isFaster(1)).isFalse();
    assertThat(new LatencyChangeTest(before, samePages, new MachineDrift(0, 10), 0.08).isFaster(1))
        .isTrue();
    assertThat(
            new LatencyChangeTest(before, samePages, new MachineDrift(-0.5, 10), 0.08).isFaster(1))
        .isFalse();
  }

  @Test
  void aBusierMachineNeitherMakesNorInflatesAGain() {
    ExecutionStats before = new ExecutionStats(100, 100, 100, 100, 1_000);
    assertThat(new LatencyChangeTest(before, before, slowerBy(3), 0.08).isFaster(1)).isFalse();
    assertThat(new LatencyChangeTest(before, before.slowedBy(0.3), slowerBy(3), 0.08).gain())
        .isBetween(0.89, 0.91);
  }

  @Test
  void blamesNoIndexForLoadForMoreRowsOrForOneLongWait() {
    ExecutionStats before = new ExecutionStats(100, 100, 100, 100, 1_000);
    ExecutionStats slow = new ExecutionStats(100, 1_000, 10_000, 100, 5_000);
    assertThat(new LatencyChangeTest(before, slow, UNKNOWN, 0.08).isSlower(1, 1)).isTrue();
    assertThat(new LatencyChangeTest(before, slow, slowerBy(10), 0.08).isSlower(1, 1)).isFalse();
    assertThat(
            new LatencyChangeTest(
                    before, new ExecutionStats(100, 1_000, 10_000, 100, 1_000), UNKNOWN, 0.08)
                .isSlower(1, 1))
        .isFalse();
    assertThat(
            new LatencyChangeTest(
                    before, new ExecutionStats(100, 1_000, 10_000, 2_000, 5_000), UNKNOWN, 0.08)
                .isSlower(1, 1))
        .isFalse();
    assertThat(
            new LatencyChangeTest(
                    before, new ExecutionStats(100, 60_099, 3.6e9, 100, 1_400), UNKNOWN, 0.08)
                .isSlower(1, 1))
        .isFalse();
    assertThat(
            LatencyChangeTest.of(before, slow, UNKNOWN, List.of(-1.0, 0.0, 1.0, 0.0))
                .isSlower(1, 1))
        .isFalse();
  }
}
