package amaze.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.text.Json;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;

/** Keys for what is stored. */
public final class Digest {
  private Digest() {}

  public static String of(Object... parts) {
    return ofBytes(
        Json.array(Arrays.stream(parts).map(Object::toString).toList()).toString().getBytes(UTF_8));
  }

  static String ofBytes(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes), 0, 12);
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
