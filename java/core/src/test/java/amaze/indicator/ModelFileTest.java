package amaze.indicator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import amaze.plan.PlanFeatures;
import amaze.spi.AmazeException;
import amaze.text.Json;
import amaze.text.Resources;
import java.nio.ByteBuffer;
import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ModelFileTest {
  private static final byte[] FILE = Resources.bytes(ModelFile.class, "shipped.model");

  @Test
  void theShippedModelIsSmallAndIsWrittenAsItWasRead() {
    assertThat(FILE.length).isLessThan(ModelFile.LARGEST);
    assertThat(ModelFile.write(ModelFile.shipped())).isEqualTo(FILE);
  }

  /** The scores are those that amaze 0.3.0's code gives. */
  @Test
  void aModelOfFormat1OpensWholeAndScoresAsItDid() {
    byte[] file = Resources.bytes(ModelFile.class, "format-1.model");
    RegressionIndicator model = ModelFile.read(file);

    assertThat(ModelFile.write(model)).isEqualTo(file);
    assertThat(Json.parse(Resources.text(ModelFile.class, "format-1-scores.json")))
        .hasSize(4)
        .allSatisfy(
            pair ->
                assertThat(
                        model
                            .against(PlanFeatures.read(pair.path("before")).orElseThrow())
                            .odds(
                                PlanFeatures.read(pair.path("after")).orElseThrow(),
                                pair.path("promised").asDouble())
                            .slower())
                    .isCloseTo(pair.path("slower").asDouble(), within(1e-9)));
  }

  @Property(tries = 200, seed = "1")
  void anyChangedBitOrLostEndIsNoticed(
      @ForAll @IntRange(max = 100_000) int place, @ForAll @IntRange(max = 7) int bit) {
    byte[] changed = FILE.clone();
    changed[place % FILE.length] ^= (byte) (1 << bit);
    assertThatThrownBy(() -> ModelFile.read(changed)).isInstanceOf(AmazeException.class);
    assertThatThrownBy(() -> ModelFile.read(Arrays.copyOf(FILE, place % FILE.length)))
        .isInstanceOf(AmazeException.class);
  }

  @Test
  void aSoundFileWithAWeightThatIsNoNumberIsRefused() {
    RegressionIndicator model = ModelFile.shipped();
    model.head().output().weights()[3] = Double.NaN;
    assertThatThrownBy(() -> ModelFile.read(ModelFile.write(model)))
        .hasMessageContaining("damaged");
  }

  @Property(tries = 300, seed = "1")
  void aForestOfAnyBytesIsRefusedOrGivesFiniteVotes(
      @ForAll @IntRange(max = 60) int place,
      @ForAll byte value,
      @ForAll @DoubleRange(min = -2, max = 2) double feature) {
    long leaf = Forest.leaf(new double[] {0, 0, 0.5, 0.5, 0, 0, 0});
    Forest forest =
        new Forest(
            new int[] {0, 1},
            new long[] {Forest.split(0, 0, 4), Forest.split(3, 1, 2), leaf, leaf, leaf},
            1);
    ByteBuffer bytes = ByteBuffer.allocate(forest.length());
    forest.write(bytes);
    assertThat(Forest.read(bytes.flip())).isPresent();
    double[] change = new double[PlanAggregates.OF_A_CHANGE];
    Arrays.fill(change, feature);

    Forest.read(bytes.put(place % forest.length(), value).rewind())
        .ifPresent(
            read -> assertThat(Arrays.stream(read.votes(change))).allMatch(Double::isFinite));
  }
}
