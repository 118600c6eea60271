package amaze.night;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.advisor.Offer;
import amaze.catalog.Bytes;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SwapTest {
  private static Holding holding(long size, double milliseconds, long evictions) {
    return new Holding(null, Optional.empty(), new Bytes(size), milliseconds, evictions);
  }

  private static Offer offer(long size, double milliseconds) {
    return new Offer(List.of(), new Bytes(size), milliseconds, true);
  }

  @Property(seed = "1")
  void neverSpendsMoreThanItFreesNorGivesUpMoreThanItGains(@ForAll long seed) {
    Random random = new Random(seed);
    List<Holding> holdings =
        Stream.generate(
                () ->
                    holding(
                        1 + random.nextInt(100), random.nextDouble(-10, 100), random.nextInt(2)))
            .limit(random.nextInt(8))
            .toList();
    List<Offer> offers =
        Stream.generate(() -> offer(random.nextInt(300), random.nextDouble(300)))
            .limit(random.nextInt(6))
            .toList();
    Bytes free = new Bytes(random.nextInt(80));
    Swap swap = Swap.best(offers, holdings, free);
    assertThat(holdings).containsAll(swap.leaving());
    assertThat(swap.leaving()).doesNotHaveDuplicates();
    assertThat(swap.room()).isEqualTo(free.plus(Swap.size(swap.leaving())));
    double lost = swap.leaving().stream().mapToDouble(Holding::milliseconds).sum();
    assertThat(swap.leaving().isEmpty() || best(offers, swap.room()) - lost > best(offers, free))
        .isTrue();
  }

  @Test
  void aCloseCallChangesNothingAndAnIndexThatCameBackIsHarderToOust() {
    assertThat(
            Swap.best(List.of(offer(10, 120)), List.of(holding(10, 100, 0)), Bytes.ZERO).leaving())
        .isEmpty();
    assertThat(
            Swap.best(List.of(offer(10, 200)), List.of(holding(10, 100, 0)), Bytes.ZERO).leaving())
        .hasSize(1);
    assertThat(
            Swap.best(List.of(offer(10, 200)), List.of(holding(10, 100, 1)), Bytes.ZERO).leaving())
        .isEmpty();
  }

  @Test
  void aSmallExcessCostsASmallIndex() {
    Holding small = holding(2, 10, 0);
    assertThat(
            Swap.cheapest(
                List.of(holding(100, 100, 0), small), new Bytes(1), Holding::milliseconds))
        .contains(List.of(small));
  }

  private static double best(List<Offer> offers, Bytes room) {
    return offers.stream()
        .filter(offer -> !offer.reserved().exceeds(room))
        .mapToDouble(Offer::milliseconds)
        .max()
        .orElse(0);
  }
}
