package amaze.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;

/** A snapshot as it is stored: one JSON object under gzip. docs/snapshots.md has the format. */
public final class SnapshotFile {
  static final String FORMAT = "amaze snapshot";
  static final int VERSION = 1;

  /** Its tree takes about ten times as much memory. */
  private static final int MOST_BYTES = 256 << 20;

  private static final String TAKE_AGAIN =
      "Take it again with \"amaze snapshot CONNECTION > FILE\".";

  private SnapshotFile() {}

  public static void write(JsonNode snapshot, OutputStream out) throws IOException {
    byte[] json = snapshot.toString().getBytes(UTF_8);
    if (json.length > MOST_BYTES) {
      throw new AmazeException(
          SqlState.LIMIT_EXCEEDED,
          "the snapshot would unpack to more than 256 MB",
          "Ask for advice on the database itself.");
    }
    GZIPOutputStream packed = new GZIPOutputStream(out);
    packed.write(json);
    packed.finish();
    out.flush();
  }

  public static JsonNode read(Path file) {
    String name = "the snapshot " + Phrases.quoted(file.toString());
    try (InputStream in = new BufferedInputStream(new FileInputStream(file.toFile()))) {
      return checked(name, unpacked(name, in));
    } catch (EOFException cut) {
      throw refusal(name + " is cut short", "Copy it again. " + TAKE_AGAIN);
    } catch (ZipException damaged) {
      throw damaged(name, "its checksum or its compression is wrong");
    } catch (IOException failure) {
      String why = Files.exists(file) ? failure.getMessage() : "no such file";
      throw new AmazeException(
          SqlState.FILE,
          "cannot read " + name + ": " + why,
          "Name a file that \"amaze snapshot\" wrote.");
    }
  }

  static AmazeException damaged(String name, String why) {
    return refusal(
        name + " is damaged: " + why, "It must be copied as a binary file. " + TAKE_AGAIN);
  }

  private static String unpacked(String name, InputStream in) throws IOException {
    byte[] packed = in.readNBytes(MOST_BYTES);
    String start = HexFormat.of().formatHex(packed, 0, Math.min(4, packed.length));
    if (start.isEmpty()) {
      throw refusal(name + " is empty", "The command that wrote it has failed. " + TAKE_AGAIN);
    }
    if (!start.startsWith("1f8b")) {
      throw start.matches("(fffe|efbbbf)?1f.*")
          ? refusal(
              name + " was changed into text, as the > of PowerShell does",
              "Take it again with \"amaze snapshot --output FILE\".")
          : refusal(
              name + " is not one of amaze's, or was unpacked",
              "Name the compressed file that \"amaze snapshot\" wrote. With Git LFS, run \"git lfs pull\".");
    }
    // It is measured first, which takes no memory.
    if (new GZIPInputStream(new ByteArrayInputStream(packed)).skip(MOST_BYTES + 1L) > MOST_BYTES) {
      throw refusal(
          name + " unpacks to more than 256 MB", "amaze writes none that large. " + TAKE_AGAIN);
    }
    return new String(new GZIPInputStream(new ByteArrayInputStream(packed)).readAllBytes(), UTF_8);
  }

  private static JsonNode checked(String name, String text) {
    JsonNode snapshot =
        Json.tryParse(text)
            .filter(json -> json.path("format").asText().equals(FORMAT))
            .orElseThrow(
                () ->
                    refusal(
                        name + " is not one of amaze's",
                        "Name a file that \"amaze snapshot\" wrote."));
    if (snapshot.path("version").asLong() > VERSION) {
      throw refusal(
          "%s has version %d of the format, and this amaze reads version %d"
              .formatted(name, snapshot.path("version").asLong(), VERSION),
          "Update amaze, or take the snapshot with this one.");
    }
    for (String list : List.of("schemas", "extensions", "objects", "relations", "statements")) {
      if (!snapshot.path(list).isArray()) {
        throw damaged(name, "it has no list of " + list);
      }
    }
    if (snapshot.path("version").asLong() < 1
        || !snapshot.at("/server/version").isInt()
        || !snapshot.path("values").isBoolean()
        || !snapshot
            .path("statements")
            .valueStream()
            .allMatch(each -> each.path("query").isTextual())) {
      throw damaged(name, "a field is missing");
    }
    return snapshot;
  }

  private static AmazeException refusal(String message, String hint) {
    return new AmazeException(SqlState.FILE, message, hint);
  }
}
