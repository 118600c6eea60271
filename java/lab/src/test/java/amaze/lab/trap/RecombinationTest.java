package amaze.lab.trap;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.drift.Utility;
import amaze.lab.trap.Recombination.Variant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RecombinationTest {
  private static final double THETA = 0.1;

  @Test
  void takesEachStatementFromTheTryThatHurtItMostWhileIndexesStillHelp() {
    List<List<Variant>> answered =
        List.of(
            List.of(variant("a", 100, 10), variant("b", 100, 10), variant("c", 100, 10)),
            List.of(variant("a1", 100, 90), variant("b1", 100, 5), variant("c1", 9000, 9000)),
            List.of(variant("a2", 100, 5), variant("b2", 100, 80), variant("c2", 100, 70)));

    assertThat(Recombination.of(answered, THETA))
        .extracting(Variant::sql)
        .containsExactly("a1", "b2", "c2");
  }

  @Property(seed = "1", tries = 200)
  void aMixIsSargableAndHurtsAsMuchAsAnyTryThatClearlyIs(@ForAll long seed) {
    Random random = new Random(seed);
    List<List<Variant>> answered =
        IntStream.range(0, 5)
            .mapToObj(
                attempt ->
                    IntStream.range(0, 4)
                        .mapToObj(
                            place -> {
                              double without = Math.pow(1000, random.nextDouble());
                              double ratio = attempt == 0 ? 0.3 : 1.3 * random.nextDouble();
                              return variant("" + place, without, ratio * without);
                            })
                        .toList())
            .toList();

    List<Variant> mix = Recombination.of(answered, THETA);

    assertThat(mix).extracting(Variant::sql).containsExactly("0", "1", "2", "3");
    assertThat(share(mix)).isGreaterThan(THETA);
    assertThat(answered)
        .filteredOn(attempt -> share(attempt) > 2 * THETA)
        .allMatch(attempt -> share(attempt) >= share(mix));
  }

  private static double share(List<Variant> workload) {
    return Utility.sum(workload.stream().map(Variant::utility).toList()).share();
  }

  private static Variant variant(String sql, double without, double with) {
    return new Variant(sql, new Utility(without, with));
  }
}
