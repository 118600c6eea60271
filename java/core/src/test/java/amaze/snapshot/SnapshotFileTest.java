package amaze.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import amaze.spi.AmazeException;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotFileTest {
  private static final ObjectNode EMPTY =
      (ObjectNode)
          Json.parse(
              """
              {"format": "amaze snapshot", "version": 1, "values": false, "server": {"version": 15}, "schemas": ["grüße"],
               "extensions": [], "objects": [], "relations": [], "statements": []}""");

  @TempDir private Path folder;

  @Test
  void readsWhatItWrote() throws IOException {
    assertThat(SnapshotFile.read(file(packed(EMPTY)))).isEqualTo(EMPTY);
  }

  @Test
  void aFileThatIsCutOrChangedAnywhereIsRefused() throws IOException {
    byte[] whole = packed(EMPTY);
    // The first ten bytes are gzip's header, and hold no data.
    for (int at = 10; at < whole.length; at++) {
      assertThat(refusal(Arrays.copyOf(whole, at))).contains("is cut short");
      byte[] changed = whole.clone();
      changed[at] ^= 1;
      assertThat(refusal(changed)).containsPattern("is damaged|is cut short");
    }
  }

  @Test
  void eachWrongFileIsNamedForWhatItIs() throws IOException {
    String asText = new String(packed(EMPTY), ISO_8859_1);
    assertThat(refusal(new byte[0])).contains("is empty");
    assertThat(refusal(("\uFEFF" + asText).getBytes(UTF_16LE))).contains("PowerShell", "--output");
    assertThat(refusal(asText.getBytes(UTF_8))).contains("PowerShell");
    assertThat(refusal("version https://git-lfs.github.com/spec/v1".getBytes(UTF_8)))
        .contains("git lfs pull");
    assertThat(refusal(packed(Json.array()))).contains("not one of amaze's");
    assertThat(refusal(packed(EMPTY.deepCopy().put("version", 2))))
        .contains("version 2", "Update amaze");
    assertThat(refusal(packed(EMPTY.deepCopy().put("objects", 1)))).contains("no list of objects");
    assertThat(
            catchThrowableOfType(
                AmazeException.class, () -> SnapshotFile.read(folder.resolve("none"))))
        .hasMessageContaining("no such file");
  }

  @Test
  void aCompressionBombIsRefused() throws IOException {
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(member)) {
      out.write(new byte[1 << 20]);
    }
    ByteArrayOutputStream bomb = new ByteArrayOutputStream();
    for (int i = 0; i < 10_000; i++) {
      member.writeTo(bomb);
    }
    assertThat(refusal(bomb.toByteArray())).contains("more than 256 MB");
  }

  private static byte[] packed(JsonNode snapshot) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    SnapshotFile.write(snapshot, bytes);
    return bytes.toByteArray();
  }

  private Path file(byte[] bytes) throws IOException {
    return Files.write(folder.resolve("shop.snapshot"), bytes);
  }

  private String refusal(byte[] bytes) throws IOException {
    Path file = file(bytes);
    AmazeException failure =
        catchThrowableOfType(AmazeException.class, () -> SnapshotFile.read(file));
    return failure.message() + " " + failure.hint().orElseThrow();
  }
}
