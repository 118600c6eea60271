package amaze.ingest;

import amaze.text.Json;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns what a cloud console downloads, JSON or CSV, into one line of JSON for each record. */
final class Downloads {
  private static final JsonFactory JSON = new JsonFactory();
  private static final Pattern DOCUMENT = Pattern.compile("\\s*(?:\\[\\s*[\\[{\"]|\\{\\s*\")");

  /** A line above a document, such as a warning of the program that has fetched it. */
  private static final Pattern TITLE = Pattern.compile("(?![\\[{\\s]).*\\R(?=[\\[{]\\R)");

  /** A title may stand above the header. */
  private static final int LATEST_HEADER = 10;

  private Downloads() {}

  /** Not for JSON with an object on each line, where a damaged line must cost no other. */
  static boolean isJson(String text) {
    String head = text.substring(titleLength(text));
    if (!DOCUMENT.matcher(head).lookingAt()) {
      return false;
    }
    List<String> start = head.strip().lines().limit(2).toList();
    boolean objectPerLine =
        start.get(0).startsWith("{")
            && (JsonLog.isIn(head)
                || (start.size() == 2
                    && (start.get(1).startsWith("{") || Json.tryParse(start.get(0)).isPresent())));
    // The first string can be longer than the head.
    return !objectPerLine
        && (head.contains("LOG:  ") || LogLines.isIn(sample(InputFormat.JSON_DOWNLOAD, head)));
  }

  /** The separator with which a text has a header, and a log in one of its columns. */
  static Optional<Character> csvSeparator(String head) {
    return Csv.SEPARATORS.stream()
        .filter(
            separator ->
                Csv.first(LATEST_HEADER, head, separator).stream()
                    .takeWhile(
                        row ->
                            row.stream()
                                .noneMatch(
                                    field -> field.contains("LOG: ") || field.startsWith("\t")))
                    .anyMatch(Downloads::isHeader))
        .filter(separator -> LogLines.isIn(csvSample(head, separator)))
        .findFirst();
  }

  /** The lines that the head of a download gives. */
  static List<String> sample(InputFormat kind, String head) {
    if (kind == InputFormat.CSV_DOWNLOAD) {
      return csvSample(head, csvSeparator(head).orElseThrow());
    }
    List<String> lines = new ArrayList<>();
    try {
      readJson(head, new StringReader(head), lines::add, cutOff -> {});
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return lines;
  }

  static void readJson(
      String head, Reader text, Consumer<String> lines, Consumer<SkipReason> skipped)
      throws IOException {
    for (int i = titleLength(head); i > 0; i--) {
      text.read();
    }
    try (JsonParser parser = JSON.createParser(text)) {
      JsonRecords.read(parser, record -> lines.accept(record.json()));
    } catch (JsonProcessingException malformed) {
      skipped.accept(SkipReason.BROKEN_JSON);
    }
  }

  static void readCsv(Input input, Consumer<String> lines) throws IOException {
    Consumer<List<String>> rows = rows(lines);
    Csv.read(input, csvSeparator(input.head()).orElseThrow(), row -> rows.accept(row.getFields()));
  }

  private static int titleLength(String head) {
    Matcher title = TITLE.matcher(head);
    return title.lookingAt() && !Label.isCertainIn(title.group()) ? title.end() : 0;
  }

  private static boolean isHeader(List<String> row) {
    return row.stream().anyMatch(name -> name.length() < 40 && ShippedRecord.namesMessage(name));
  }

  private static List<String> csvSample(String head, char separator) {
    List<String> lines = new ArrayList<>();
    Csv.first(Integer.MAX_VALUE, head, separator).forEach(rows(lines::add));
    return lines;
  }

  private static Consumer<List<String>> rows(Consumer<String> lines) {
    List<String> header = new ArrayList<>();
    return row -> {
      if (header.isEmpty()) {
        header.addAll(isHeader(row) ? row : List.of());
        return;
      }
      ShippedRecord record = new ShippedRecord();
      for (int i = 0; i < Math.min(row.size(), header.size()); i++) {
        record.put(header.get(i), row.get(i).isEmpty() ? null : row.get(i));
      }
      lines.accept(record.json());
    };
  }
}
