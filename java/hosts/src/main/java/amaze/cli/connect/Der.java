package amaze.cli.connect;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * One value in ASN.1's binary encoding, as far as key files need it. The JDK keeps its own reader
 * private. Anything malformed is an {@link IllegalArgumentException}.
 */
final class Der {
  static final int INTEGER = 0x02;
  static final int OCTETS = 0x04;
  static final int SEQUENCE = 0x30;

  private final int tag;
  private final byte[] content;

  Der(int tag, byte[] content) {
    this.tag = tag;
    this.content = content;
  }

  /** The value that these bytes start with. */
  static Der of(byte[] encoded) {
    return next(ByteBuffer.wrap(encoded));
  }

  static Der sequence(Der... parts) {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    for (Der part : parts) {
      content.writeBytes(part.encoded());
    }
    return new Der(SEQUENCE, content.toByteArray());
  }

  boolean isSequence() {
    return tag == SEQUENCE;
  }

  byte[] content() {
    return content.clone();
  }

  String hex() {
    return HexFormat.of().formatHex(content);
  }

  List<Der> parts() {
    List<Der> parts = new ArrayList<>();
    for (ByteBuffer rest = ByteBuffer.wrap(content); rest.hasRemaining(); ) {
      parts.add(next(rest));
    }
    return parts;
  }

  Der part(int index) {
    List<Der> parts = parts();
    require(index < parts.size());
    return parts.get(index);
  }

  byte[] encoded() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    if (content.length < 0x80) {
      out.write(content.length);
    } else {
      int size = (BigInteger.valueOf(content.length).bitLength() + 7) / 8;
      out.write(0x80 | size);
      for (int i = size - 1; i >= 0; i--) {
        out.write(content.length >> (8 * i));
      }
    }
    out.writeBytes(content);
    return out.toByteArray();
  }

  private static Der next(ByteBuffer bytes) {
    require(bytes.remaining() >= 2);
    int tag = bytes.get() & 0xff;
    int length = bytes.get() & 0xff;
    if (length >= 0x80) {
      int size = length - 0x80;
      require(size >= 1 && size <= Math.min(3, bytes.remaining()));
      length = 0;
      for (int i = 0; i < size; i++) {
        length = (length << 8) | (bytes.get() & 0xff);
      }
    }
    require(length <= bytes.remaining());
    byte[] content = new byte[length];
    bytes.get(content);
    return new Der(tag, content);
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalArgumentException("malformed DER");
    }
  }
}
