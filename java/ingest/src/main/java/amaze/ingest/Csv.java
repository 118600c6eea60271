package amaze.ingest;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** CSV as PostgreSQL and spreadsheets write it. */
final class Csv {
  static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');

  private static final int LONGEST_RECORD = 16_000_000;

  private Csv() {}

  /** The first records of a text that need not be CSV, as far as it is. */
  static List<List<String>> first(int count, String head, char separator) {
    List<List<String>> records = new ArrayList<>();
    try (CsvReader<CsvRecord> reader = reader(new StringReader(head), separator)) {
      reader.stream().limit(count).forEach(record -> records.add(record.getFields()));
      return records;
    } catch (CsvParseException | IOException notCsv) {
      return records;
    }
  }

  static void read(Input input, char separator, Consumer<CsvRecord> consumer) throws IOException {
    long line = 0;
    try (CsvReader<CsvRecord> reader = reader(input.text(), separator)) {
      for (CsvRecord record : reader) {
        line = record.getStartingLineNumber();
        consumer.accept(record);
      }
    } catch (CsvParseException failure) {
      if (failure.getCause() instanceof UncheckedIOException cause) {
        throw cause;
      }
      throw input.unreadable(
          "the record after line "
              + line
              + " has too many fields or over "
              + LONGEST_RECORD
              + " characters",
          "Look there for a quote that is never closed, or remove that record.");
    }
  }

  private static CsvReader<CsvRecord> reader(Reader text, char separator) {
    return CsvReader.builder()
        .fieldSeparator(separator)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .allowExtraCharsAfterClosingQuote(true)
        .maxBufferSize(LONGEST_RECORD)
        .build(
            CsvRecordHandler.of(
                limits -> limits.maxFieldSize(LONGEST_RECORD).maxRecordSize(LONGEST_RECORD)),
            text);
  }
}
