package amaze.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Phrases;
import com.ibm.icu.text.CharsetDetector;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** A file or a pipe, unzipped. Its head can be looked at before the whole is read, once. */
final class Input {
  static final String KINDS =
      "--workload takes SQL statements, a CSV export of pg_stat_statements or a server log, plain or gzipped, or a folder of them.";

  private static final int HEAD = 256 << 10;
  private static final int BUFFER = 64 << 10;
  private static final char BYTE_ORDER_MARK = 0xfeff;
  private static final char MALFORMED = 0xfffd;

  /** The confidence that ICU gives UTF-16 for any bytes at all. */
  private static final int NO_EVIDENCE = 10;

  private final String name;
  private final InputStream bytes;
  private final Charset charset;
  private final String head;

  /** The listener hears how many of the source's bytes have been read. */
  Input(String name, InputStream source, LongConsumer listener) throws IOException {
    this.name = name;
    InputStream raw = new BufferedInputStream(new Counted(source, listener), BUFFER);
    byte[] magic = peek(raw, 2);
    boolean zipped = magic.length == 2 && magic[0] == 0x1f && magic[1] == (byte) 0x8b;
    bytes = zipped ? new BufferedInputStream(new GZIPInputStream(raw, BUFFER), BUFFER) : raw;
    byte[] start = peek(bytes, HEAD);
    charset = charsetOf(start);
    head = new String(start, charset).replace(String.valueOf(BYTE_ORDER_MARK), "");
  }

  /**
   * ICU tells UTF-16. It gives up on UTF-8 at a few stray bytes, which a log gets from a database
   * in another encoding, so there the majority decides.
   */
  static Charset charsetOf(byte[] bytes) {
    int lead =
        new String(bytes, UTF_8).chars().map(c -> c < 128 ? 0 : c == MALFORMED ? -1 : 1).sum();
    return Stream.of(new CharsetDetector().setText(bytes).detectAll())
        .filter(
            match -> match.getName().startsWith("UTF-16") && match.getConfidence() > NO_EVIDENCE)
        .map(match -> Charset.forName(match.getName()))
        .findFirst()
        .orElse(lead >= 0 ? UTF_8 : Charset.forName("windows-1252"));
  }

  String head() {
    return head;
  }

  InputStream bytes() {
    return bytes;
  }

  Reader text() throws IOException {
    PushbackReader text = new PushbackReader(new InputStreamReader(bytes, charset));
    int first = text.read();
    if (first >= 0 && first != BYTE_ORDER_MARK) {
      text.unread(first);
    }
    return text;
  }

  boolean isNamed(String... extensions) {
    String plain = name.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    return Stream.of(extensions).anyMatch(extension -> plain.endsWith("." + extension));
  }

  AmazeException unreadable(String why, String hint) {
    return unreadable(name, why, hint);
  }

  static AmazeException unreadable(String name, String why, String hint) {
    return new AmazeException(
        SqlState.FILE, "could not read the workload " + Phrases.quoted(name) + ": " + why, hint);
  }

  private static byte[] peek(InputStream in, int length) throws IOException {
    in.mark(length);
    byte[] start = in.readNBytes(length);
    in.reset();
    return start;
  }

  private static final class Counted extends FilterInputStream {
    private final LongConsumer listener;
    private long count;

    Counted(InputStream in, LongConsumer listener) {
      super(in);
      this.listener = listener;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int read = in.read(buffer, offset, length);
      count += Math.max(0, read);
      listener.accept(count);
      return read;
    }

    /** Of several gzip files in one pipe, Java reads the next only if it is said to be there. */
    @Override
    public int available() {
      return 1;
    }
  }
}
