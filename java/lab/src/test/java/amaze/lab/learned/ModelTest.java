package amaze.lab.learned;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import amaze.baseline.SizeSource;
import amaze.spi.AmazeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ModelTest {
  private static final Model MODEL =
      new Model(
          Model.FORMAT,
          "swirl",
          SizeSource.AMAZE,
          new Schema(
              List.of(
                  new Schema.Relation("public", "t", List.of(new Schema.Field("a", "integer"))))),
          new OperatorEmbeddings(1, Map.of("word", List.of(0.1f))),
          2.5,
          List.of(new Model.Point(64, 900, 2.5, 0.4, 0.5)),
          "AAAA",
          "");

  @Property(seed = "1", tries = 300)
  void aFileIsReadAsItWasWrittenOrRefused(
      @ForAll @IntRange(max = 400) int place, @ForAll byte value, @ForAll boolean cut)
      throws IOException {
    Path file = Files.createTempFile("learned", ".model");
    try {
      MODEL.write(file);
      assertThat(Model.read(file)).isEqualTo(MODEL);
      byte[] bytes = Files.readAllBytes(file);
      // The checksum leaves out the first ten bytes, of which gzip ignores six.
      int at = 10 + place % (bytes.length - 10);
      bytes[at] ^= (byte) (value | 1);
      Files.write(file, cut ? Arrays.copyOf(bytes, at) : bytes);

      assertThatThrownBy(() -> Model.read(file))
          .isInstanceOf(AmazeException.class)
          .hasMessageContaining("is damaged");
    } finally {
      Files.delete(file);
    }
  }
}
