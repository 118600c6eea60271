package amaze.ingest;

import java.io.IOException;
import java.io.Reader;
import java.util.function.Consumer;

/** The lines of a text that are not empty. Unlike Java's, none of them can fill the heap. */
final class Lines {
  /** A longer line is cut here, which is well past the longest statement that amaze plans. */
  static final int LONGEST = 2_000_000;

  private Lines() {}

  static void read(Reader text, Consumer<String> consumer) throws IOException {
    char[] buffer = new char[1 << 16];
    StringBuilder line = new StringBuilder();
    for (int length = text.read(buffer); length >= 0; length = text.read(buffer)) {
      int start = 0;
      for (int i = 0; i <= length; i++) {
        if (i == length || buffer[i] == '\n' || buffer[i] == '\r') {
          line.append(buffer, start, Math.min(i - start, LONGEST - line.length()));
          start = i + 1;
          if (i < length && !line.isEmpty()) {
            consumer.accept(line.toString());
            line.setLength(0);
          }
        }
      }
    }
    if (!line.isEmpty()) {
      consumer.accept(line.toString());
    }
  }
}
