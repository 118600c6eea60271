package amaze.whatif;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.Tables;
import amaze.index.Index;
import amaze.plan.PlanEstimate;
import amaze.plan.PlanFeatures;
import amaze.plan.PlanSummary;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class PlanCacheTest {
  private static final List<Index> INDEXES =
      Stream.of("(a)", "(b)", "(c)", "(d)", "(e)").map(Tables::index).toList();

  @Property(seed = "1")
  void neverContradictsThePlanner(
      @ForAll @Size(max = 10) List<@IntRange(max = 31) Integer> seen,
      @ForAll @IntRange(max = 31) int asked) {
    PlanCache cache = new PlanCache(plan(set(0)));
    seen.forEach(bits -> cache.add(set(bits), plan(set(bits))));
    PlanEstimate truth = plan(set(asked));

    cache.known(set(asked)).ifPresent(known -> assertThat(known).isEqualTo(truth));
    assertThat(cache.bestSeen(set(asked)).cost()).isGreaterThanOrEqualTo(truth.cost());
  }

  @Test
  void oneCallSettlesEveryIndexThatThePlanLeftUnused() {
    PlanCache cache = new PlanCache(plan(set(0)));
    cache.add(set(0b11100), plan(set(0b11100)));

    assertThat(cache.known(set(0b01100))).contains(plan(set(0b00100)));
    assertThat(cache.known(set(0b01000))).isEmpty();
  }

  @Test
  void aCheaperPlanThatWasSeenToLoseIsNotExpectedToWin() {
    for (List<Integer> order : List.of(List.of(0b01, 0b11), List.of(0b11, 0b01))) {
      PlanCache cache = new PlanCache(plan(set(0)));
      order.forEach(bits -> cache.add(set(bits), plan(set(Integer.highestOneBit(bits)))));

      assertThat(cache.plans()).containsExactly(plan(set(0b10)), plan(set(0b01)), plan(set(0)));
      assertThat(cache.bestSeen(set(0b111))).isEqualTo(plan(set(0b10)));
    }
  }

  @Property(seed = "1")
  void aMeasuredPlanStandsWhateverWasPredicted(
      @ForAll @Size(max = 10) List<@IntRange(max = 31) Integer> seen,
      @ForAll @IntRange(min = 1, max = 31) int built) {
    PlanCache cache = new PlanCache(plan(set(0)));
    seen.forEach(bits -> cache.add(set(bits), plan(set(bits))));
    Set<Index> used = set(Integer.highestOneBit(built));

    cache.addMeasured(set(built), plan(used), new Measurement(10, 30, false, false));

    for (Set<Index> indexes : List.of(set(built), used)) {
      PlanEstimate known = cache.known(indexes).orElseThrow();
      assertThat(known.used().keySet()).isEqualTo(used);
      assertThat(known.ratio()).isEqualTo(3);
    }
    assertThat(cache.known(set(0))).contains(plan(set(0)));
  }

  @Test
  void aCallThatWasStoppedCanOnlyRaiseThePrediction() {
    PlanCache cache = new PlanCache(plan(set(0)));
    PlanEstimate predicted = plan(set(1)).withRatio(4, 0);

    cache.addMeasured(set(1), predicted, new Measurement(10, 20, true, false));
    assertThat(cache.bestSeen(set(1)).ratio()).isEqualTo(4);
    cache.addMeasured(set(1), predicted, new Measurement(10, 50, true, false));
    assertThat(cache.bestSeen(set(1)).ratio()).isEqualTo(5);
  }

  /** A planner for which each index is better than those after it. */
  private static PlanEstimate plan(Set<Index> indexes) {
    return INDEXES.stream()
        .filter(indexes::contains)
        .findFirst()
        .map(
            best ->
                new PlanEstimate(
                    INDEXES.indexOf(best),
                    0,
                    0,
                    1,
                    0,
                    Map.of(best, 1.0),
                    List.of(),
                    new PlanSummary(List.of()),
                    new PlanFeatures(List.of(), 0, 0)))
        .orElse(
            new PlanEstimate(
                100,
                0,
                0,
                1,
                0,
                Map.of(),
                List.of(),
                new PlanSummary(List.of()),
                new PlanFeatures(List.of(), 0, 0)));
  }

  private static Set<Index> set(int bits) {
    return IntStream.range(0, INDEXES.size())
        .filter(i -> (bits >> i & 1) == 1)
        .mapToObj(INDEXES::get)
        .collect(Collectors.toSet());
  }
}
