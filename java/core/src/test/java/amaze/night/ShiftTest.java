package amaze.night;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.traffic.Figures;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShiftTest {
  /** Calls whose times are log-normal around a median. */
  private static Figures calls(
      Random random, int count, double median, double scatter, double blocks) {
    Figures sum = Figures.NONE;
    for (int i = 0; i < count; i++) {
      double time = median * Math.exp(scatter * random.nextGaussian());
      sum = sum.plus(new Figures(1, time, time * time, 1, blocks));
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
                  Figures before =
                      calls(random, count, Math.exp(0.08 * random.nextGaussian()), scatter, 10);
                  Figures after =
                      calls(
                          random,
                          count,
                          ratio * Math.exp(0.08 * random.nextGaussian()),
                          scatter,
                          1_000);
                  return Shift.of(before, after, 0, List.of()).isSlower(1, 1);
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
    Figures before = new Figures(100, 100, 100, 100, 1_000);
    assertThat(new Shift(before, before, Math.log(3), 0.08).isFaster()).isFalse();
    assertThat(new Shift(before, before.slowedBy(0.3), Math.log(3), 0.08).gain())
        .isBetween(0.89, 0.91);
  }

  @Test
  void blamesNoIndexForLoadForMoreRowsOrForOneLongWait() {
    Figures before = new Figures(100, 100, 100, 100, 1_000);
    Figures slow = new Figures(100, 1_000, 10_000, 100, 5_000);
    assertThat(new Shift(before, slow, 0, 0.08).isSlower(1, 1)).isTrue();
    assertThat(new Shift(before, slow, Math.log(10), 0.08).isSlower(1, 1)).isFalse();
    assertThat(
            new Shift(before, new Figures(100, 1_000, 10_000, 100, 1_000), 0, 0.08).isSlower(1, 1))
        .isFalse();
    assertThat(
            new Shift(before, new Figures(100, 1_000, 10_000, 2_000, 5_000), 0, 0.08)
                .isSlower(1, 1))
        .isFalse();
    assertThat(
            new Shift(before, new Figures(100, 60_099, 3.6e9, 100, 1_400), 0, 0.08).isSlower(1, 1))
        .isFalse();
    assertThat(Shift.of(before, slow, 0, List.of(-1.0, 0.0, 1.0, 0.0)).isSlower(1, 1)).isFalse();
  }
}
