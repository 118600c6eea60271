package amaze.indicator;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.Mutants;
import amaze.text.Resources;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.CRC32;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ModelFuzzTest {
  private static final RegressionIndicator SHIPPED = ModelFile.shipped();
  private static final byte[] FILE = Resources.bytes(ModelFile.class, "shipped.model");

  /**
   * The checksum is made to fit, so the damage reaches the parser. Counts lie where the forest
   * starts.
   */
  @Property(seed = "1")
  void aFileWithAFittingChecksumIsRefusedOrGivesFiniteVotes(@ForAll long seed) {
    Random random = new Random(seed);
    int forest = FILE.length - Integer.BYTES - SHIPPED.forest().length();
    ByteBuffer bytes =
        ByteBuffer.wrap(
            Arrays.copyOf(
                FILE, random.nextInt(8) == 0 ? forest + random.nextInt(4_000) : FILE.length));
    for (int edits = random.nextInt(4); edits > 0; edits--) {
      int place =
          random.nextBoolean()
              ? forest + random.nextInt(1 << random.nextInt(12))
              : random.nextInt(FILE.length);
      bytes.put(place % bytes.limit(), (byte) random.nextInt());
    }
    CRC32 sum = new CRC32();
    sum.update(bytes.array(), 0, bytes.limit() - Integer.BYTES);
    bytes.putInt(bytes.limit() - Integer.BYTES, (int) sum.getValue());

    Mutants.readOrRefuse(
        () ->
            assertThat(
                    Arrays.stream(
                        ModelFile.read(bytes.array())
                            .forest()
                            .votes(random.doubles(PlanAggregates.OF_A_CHANGE, -2, 2).toArray())))
                .allMatch(Double::isFinite));
  }
}
