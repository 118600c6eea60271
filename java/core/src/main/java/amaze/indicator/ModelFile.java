package amaze.indicator;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Resources;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;

/**
 * A model's bytes: the signature, the format as an int, the weights of {@link
 * RegressionIndicator#layers} as floats, the {@link Forest}, and a CRC-32 of all that. Numbers are
 * big-endian. The format fixes the layers' sizes and the features. Format 1 starts with the layers
 * of an {@link AttentionEncoder}.
 */
public final class ModelFile {
  public static final int LARGEST = 2 << 20;

  private static final byte[] SIGNATURE = "amaze model\n".getBytes(UTF_8);
  private static final int FORMAT = 2;
  private static final double LARGEST_WEIGHT = 1e4;

  private ModelFile() {}

  public static RegressionIndicator shipped() {
    return read(Resources.bytes(ModelFile.class, "shipped.model"));
  }

  public static byte[] write(RegressionIndicator model) {
    List<Layer> layers = RegressionIndicator.layers(model.encoder(), model.head());
    ByteBuffer bytes =
        ByteBuffer.allocate(length(layers) + model.forest().length())
            .put(SIGNATURE)
            .putInt(model.encoder().isPresent() ? 1 : FORMAT);
    for (Layer layer : layers) {
      Arrays.stream(layer.weights()).forEach(weight -> bytes.putFloat((float) weight));
    }
    model.forest().write(bytes);
    return bytes.putInt(checksum(bytes.array())).array();
  }

  public static RegressionIndicator read(byte[] file) {
    int start = SIGNATURE.length;
    if (file.length < start + Integer.BYTES
        || !Arrays.equals(file, 0, start, SIGNATURE, 0, start)) {
      throw unusable("it is no model of amaze's");
    }
    ByteBuffer bytes = ByteBuffer.wrap(file).position(start);
    if (bytes.getInt(file.length - Integer.BYTES) != checksum(file)) {
      throw unusable("it is damaged");
    }
    int format = bytes.getInt();
    Optional<AttentionEncoder> encoder =
        format == 1 ? Optional.of(AttentionEncoder.of(Layer::new)) : Optional.empty();
    int features =
        format == 1
            ? AttentionEncoder.WIDTH + PlanAggregates.OF_FORMAT_1
            : PlanAggregates.OF_A_CHANGE;
    ClassifierHead head = ClassifierHead.of(features, Layer::new);
    List<Layer> layers = RegressionIndicator.layers(encoder, head);
    if (format < 1 || format > FORMAT || file.length < length(layers)) {
      throw unusable(format > FORMAT ? "it is from a later amaze" : "it is damaged");
    }
    for (Layer layer : layers) {
      Arrays.setAll(layer.weights(), any -> bytes.getFloat());
      if (!Arrays.stream(layer.weights()).allMatch(weight -> Math.abs(weight) < LARGEST_WEIGHT)) {
        throw unusable("it is damaged");
      }
    }
    Forest forest =
        Forest.read(bytes.limit(file.length - Integer.BYTES))
            .orElseThrow(() -> unusable("it is damaged"));
    return new RegressionIndicator(encoder, head, forest);
  }

  /** Of all but the forest. */
  private static int length(List<Layer> layers) {
    int weights = layers.stream().mapToInt(layer -> layer.weights().length).sum();
    return SIGNATURE.length + 2 * Integer.BYTES + weights * Float.BYTES;
  }

  private static int checksum(byte[] file) {
    CRC32 sum = new CRC32();
    sum.update(file, 0, file.length - Integer.BYTES);
    return (int) sum.getValue();
  }

  private static AmazeException unusable(String why) {
    return new AmazeException(SqlState.FILE, why, null);
  }
}
