package amaze.autotune;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.advisor.FrontierPoint;
import amaze.catalog.Bytes;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EvictionPlanTest {
  private static EvictionCandidate holding(long size, double milliseconds, long evictions) {
    return new EvictionCandidate(null, Optional.empty(), new Bytes(size), milliseconds, evictions);
  }

  private static FrontierPoint offer(long size, double milliseconds) {
    return new FrontierPoint(List.of(), new Bytes(size), milliseconds, true);
  }

  @Property(seed = "1")
  void neverSpendsMoreThanItFreesNorGivesUpMoreThanItGains(@ForAll long seed) {
    Random random = new Random(seed);
    List<EvictionCandidate> evictable =
        Stream.generate(
                () ->
                    holding(
                        1 + random.nextInt(100), random.nextDouble(-10, 100), random.nextInt(2)))
            .limit(random.nextInt(8))
            .toList();
    List<FrontierPoint> frontier =
        Stream.generate(() -> offer(random.nextInt(300), random.nextDouble(300)))
            .limit(random.nextInt(6))
            .toList();
    Bytes free = new Bytes(random.nextInt(80));
    EvictionPlan swap = EvictionPlan.best(frontier, evictable, free);
    assertThat(evictable).containsAll(swap.leaving());
    assertThat(swap.leaving()).doesNotHaveDuplicates();
    assertThat(swap.room()).isEqualTo(free.plus(EvictionPlan.size(swap.leaving())));
    double lost = swap.leaving().stream().mapToDouble(EvictionCandidate::milliseconds).sum();
    assertThat(
            swap.leaving().isEmpty() || best(frontier, swap.room()) - lost > best(frontier, free))
        .isTrue();
  }

  @Test
  void aCloseCallChangesNothingAndAnIndexThatCameBackIsHarderToOust() {
    assertThat(
            EvictionPlan.best(List.of(offer(10, 120)), List.of(holding(10, 100, 0)), Bytes.ZERO)
                .leaving())
        .isEmpty();
    assertThat(
            EvictionPlan.best(List.of(offer(10, 200)), List.of(holding(10, 100, 0)), Bytes.ZERO)
                .leaving())
        .hasSize(1);
    assertThat(
            EvictionPlan.best(List.of(offer(10, 200)), List.of(holding(10, 100, 1)), Bytes.ZERO)
                .leaving())
        .isEmpty();
  }

  @Test
  void aSmallExcessCostsASmallIndex() {
    EvictionCandidate small = holding(2, 10, 0);
    assertThat(
            EvictionPlan.cheapest(
                List.of(holding(100, 100, 0), small),
                new Bytes(1),
                EvictionCandidate::milliseconds))
        .contains(List.of(small));
  }

  private static double best(List<FrontierPoint> frontier, Bytes room) {
    return frontier.stream()
        .filter(point -> !point.reserved().exceeds(room))
        .mapToDouble(FrontierPoint::milliseconds)
        .max()
        .orElse(0);
  }
}
