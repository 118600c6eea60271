package amaze.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import amaze.text.Json;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reverses a log that starts with its last record, as consoles and journalctl -r give it. */
final class NewestFirst implements Closeable {
  private static final Pattern TIME =
      Pattern.compile("(?:\\d{4}-\\d\\d-\\d\\d[T ]|[ \\d]\\d )\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?");

  /** JSON, a time, a label, or a prefix before the indentation. */
  private static final Pattern OWN_RECORD =
      Pattern.compile(
          "^[^{]{0,8}\\{\"|" + TIME.pattern() + "|[A-Z]:  |\\S(?: ?\t| #011| {8})|\\]: \\[\\d");

  private static final int LONGEST_SAMPLE = 2000;

  private final Input input;

  /** Each record, followed by its length. Only this user can read it, and it has no name. */
  private final FileChannel file;

  private final DataOutputStream out;

  private final StringBuilder record = new StringBuilder();

  NewestFirst(Input input) throws IOException {
    this.input = input;
    file = FileChannel.open(Files.createTempFile("amaze", ".log"), READ, WRITE, DELETE_ON_CLOSE);
    out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
  }

  /** A few steps the other way are no order: sessions write at once, and files get joined. */
  static boolean isOrderOf(List<String> lines) {
    List<String> times = new ArrayList<>();
    List<String> sample = lines.subList(0, Math.min(lines.size(), LONGEST_SAMPLE));
    sample.forEach(line -> time(line).ifPresent(times::add));
    int back = 0;
    int forward = 0;
    for (int i = 1; i < times.size(); i++) {
      int order = times.get(i).compareTo(times.get(i - 1));
      back += order < 0 ? 1 : 0;
      forward += order > 0 ? 1 : 0;
    }
    if (back + forward == 0) {
      // All is within one tick of the clock, so only the lines themselves can tell.
      List<String> messages =
          sample.stream()
              .flatMap(line -> record(line).flatMap(its -> its.message("")).stream())
              .toList();
      return !messages.isEmpty()
          && (messages.get(0).startsWith("\t")
              || Label.in(messages.get(0)).filter(Label::isPart).isPresent())
          && Label.in(messages.get(messages.size() - 1))
              .filter(label -> !label.isPart())
              .isPresent();
    }
    return back > 4 * forward
        && (back > 2 || sample.stream().noneMatch(line -> line.startsWith("\t")));
  }

  /** A line with no prefix belongs to the one above it. */
  void add(String line) {
    if (line.startsWith("\t")) {
      throw input.unreadable(
          "it starts with its newest entry, and does not show whether a line that starts with a tab belongs to the entry above or below",
          "Fetch the log with its oldest entry first, or as JSON.");
    }
    if (!line.startsWith("        ") && OWN_RECORD.matcher(line).find()) {
      store();
    }
    if (record.length() < 2 * Lines.LONGEST) {
      record.append(line).append('\n');
    }
  }

  void replay(Consumer<String> lines) throws IOException {
    store();
    out.flush();
    InputStream in = Channels.newInputStream(file);
    for (long end = file.size(); end > 0; ) {
      file.position(end - Integer.BYTES);
      int length = ByteBuffer.wrap(in.readNBytes(Integer.BYTES)).getInt();
      end -= length + Integer.BYTES;
      file.position(end);
      new String(in.readNBytes(length), UTF_8).lines().forEach(lines);
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private void store() {
    byte[] bytes = record.toString().getBytes(UTF_8);
    record.setLength(0);
    try {
      out.write(bytes);
      out.writeInt(bytes.length);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static Optional<String> time(String line) {
    if (line.startsWith("\t")) {
      return Optional.empty();
    }
    String text = record(line).flatMap(ShippedRecord::time).orElse(line);
    return text.matches("[\\d.]+")
        ? Optional.of(text)
        : TIME.matcher(text).results().findFirst().map(MatchResult::group);
  }

  private static Optional<ShippedRecord> record(String line) {
    return line.startsWith("{")
        ? Json.tryParse(line).flatMap(json -> JsonRecords.of(json).stream().findFirst())
        : Optional.empty();
  }
}
