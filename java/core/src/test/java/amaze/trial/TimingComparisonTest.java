package amaze.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TimingComparisonTest {
  @Test
  void oneExecutionOfEachSettlesALargeDifferenceThatTheCpuTimeConfirms() {
    assertThat(change(List.of(serial(3000, 2900, 900)), List.of(serial(400, 390, 900))))
        .contains(Change.FASTER);
  }

  @Test
  void twoSlowExecutionsOfABriefCallCountOnlyIfItTouchesMoreBlocks() {
    List<Timing> usual = List.of(serial(0.05, 0.05, 4), serial(0.05, 0.05, 4));
    assertThat(change(usual, List.of(serial(0.2, 0.2, 4), serial(0.2, 0.2, 4)))).isEmpty();
    assertThat(change(usual, List.of(serial(0.2, 0.2, 40), serial(0.2, 0.2, 40))))
        .contains(Change.SLOWER);
  }

  @Test
  void aColdCacheIsNotTakenForAGain() {
    Timing cold = new Timing(3000, Optional.of(500.0), 2500, Optional.of(900.0), false);
    Timing warm = serial(480, 480, 900);

    assertThat(change(List.of(cold), List.of(warm))).isEmpty();
    assertThat(change(List.of(cold, warm), List.of(warm, warm))).contains(Change.SAME);
  }

  @Test
  void waitingForTheCpuIsNotTakenForALoss() {
    assertThat(change(List.of(serial(500, 500, 900)), List.of(serial(1900, 510, 900))))
        .contains(Change.SAME);
  }

  @Test
  void aStoppedPlanIsSlowerOnlyOnceItHasWorkedLongerThanTheOther() {
    Timing usual = serial(200, 200, 900);

    assertThat(change(List.of(usual), List.of(stopped(600, 90)))).isEmpty();
    assertThat(change(List.of(usual), List.of(stopped(600, 580)))).contains(Change.SLOWER);
    assertThat(change(List.of(stopped(30_000, 29_000)), List.of(stopped(30_000, 9_000))))
        .contains(Change.UNKNOWN);
  }

  /** Each execution takes up to a quarter longer than the plan's true time. */
  @Property(seed = "22", tries = 20)
  void noiseSeldomPassesForAChangeAndNeverHidesALargeOne(@ForAll long seed) {
    Random random = new Random(seed);
    long wrong = IntStream.range(0, 500).filter(any -> decide(random, 1) != Change.SAME).count();

    assertThat(wrong).isLessThan(20);
    assertThat(decide(random, 1.6)).isEqualTo(Change.SLOWER);
    assertThat(decide(random, 1 / 1.6)).isEqualTo(Change.FASTER);
  }

  private static Change decide(Random random, double ratio) {
    double time = Math.pow(10, 4 * random.nextDouble());
    List<Timing> before = new ArrayList<>();
    List<Timing> after = new ArrayList<>();
    Optional<Change> change = Optional.empty();
    while (change.isEmpty()) {
      double one = time * (1 + random.nextDouble() / 4);
      double other = ratio * time * (1 + random.nextDouble() / 4);
      before.add(serial(one, one, 900));
      after.add(serial(other, other, 900));
      assertThat(before).hasSizeLessThanOrEqualTo(5);
      change = change(before, after);
    }
    return change.get();
  }

  private static Optional<Change> change(List<Timing> before, List<Timing> after) {
    return new TimingComparison(before, after).change();
  }

  private static Timing serial(double elapsed, double cpu, double blocks) {
    return new Timing(elapsed, Optional.of(cpu), 0, Optional.of(blocks), false);
  }

  private static Timing stopped(double elapsed, double cpu) {
    return new Timing(elapsed, Optional.of(cpu), 0, Optional.empty(), true);
  }
}
