package amaze.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.workload.ValueWeights.Option;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ValueWeightsTest {
  private static final List<Option> LIGHT_AND_HEAVY =
      List.of(new Option(0.5, 5), new Option(0.5, 2000));

  @Test
  void blocksThatTellNothingLeaveThePrior() {
    assertThat(ValueWeights.of(LIGHT_AND_HEAVY, Optional.empty(), Optional.empty()))
        .containsExactly(0.5, 0.5);
    assertThat(
            ValueWeights.of(
                List.of(new Option(0.25, 900), new Option(0.75, 900)),
                Optional.of(10.0),
                Optional.empty()))
        .containsExactly(0.25, 0.75);
  }

  @Test
  void fewBlocksRuleOutTheHeavyValue() {
    assertThat(ValueWeights.of(LIGHT_AND_HEAVY, Optional.of(6.0), Optional.empty()).get(1))
        .isLessThan(0.01);
  }

  @Test
  void callsOfEqualTimesAreNoMixture() {
    assertThat(ValueWeights.of(LIGHT_AND_HEAVY, Optional.of(1000.0), Optional.of(1.0)))
        .containsExactly(0.5, 0.5);
    assertThat(ValueWeights.of(LIGHT_AND_HEAVY, Optional.of(1000.0), Optional.of(0.1)))
        .containsExactly(0.0, 1.0);
  }

  @Property
  void theWeightsExplainAnyBlocksBetweenThoseOfTheValues(
      @ForAll @IntRange(min = 5, max = 2000) int recorded) {
    List<Double> shares =
        ValueWeights.of(LIGHT_AND_HEAVY, Optional.of((double) recorded), Optional.empty());

    assertThat(shares.get(0) + shares.get(1)).isCloseTo(1, within(1e-9));
    assertThat((15 * shares.get(0) + 2010 * shares.get(1)) / (recorded + 10))
        .isBetween(1 / 1.5, 1.5);
  }
}
