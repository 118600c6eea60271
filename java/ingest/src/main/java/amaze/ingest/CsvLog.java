package amaze.ingest;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Reads log_destination = csvlog. Newer versions only add columns at the end. */
final class CsvLog {
  private static final int USER = 1;
  private static final int DATABASE = 2;
  private static final int SESSION = 5;
  private static final int SEVERITY = 11;
  private static final int MESSAGE = 13;
  private static final int DETAIL = 14;
  private static final int CONTEXT = 18;
  private static final int STATEMENT = 19;

  private static final Pattern SESSION_ID = Pattern.compile("\\p{XDigit}+\\.\\p{XDigit}+");

  private CsvLog() {}

  /** The separator with which a text is such a log, if it is one. */
  static Optional<Character> separator(String head) {
    return Csv.SEPARATORS.stream()
        .filter(separator -> Csv.first(20, head, separator).stream().anyMatch(CsvLog::isEntry))
        .findFirst();
  }

  static void read(Input input, Consumer<LogEntry> entries, Consumer<SkipReason> skipped)
      throws IOException {
    Csv.read(
        input,
        separator(input.head()).orElseThrow(),
        record -> add(record.getFields(), entries, skipped));
  }

  static void add(List<String> fields, Consumer<LogEntry> entries, Consumer<SkipReason> skipped) {
    // A record that ends with its message may have been cut off inside it.
    if (isEntry(fields) && fields.size() > DETAIL) {
      entries.accept(
          new LogEntry(
              new LogEntry.Login(fields.get(SESSION), fields.get(USER), fields.get(DATABASE)),
              fields.get(SEVERITY),
              fields.get(MESSAGE),
              fields.get(DETAIL),
              fields.size() > CONTEXT ? fields.get(CONTEXT) : "",
              fields.size() > STATEMENT ? fields.get(STATEMENT) : ""));
    } else if (!fields.stream().allMatch(String::isBlank)) {
      skipped.accept(SkipReason.DAMAGED);
    }
  }

  private static boolean isEntry(List<String> fields) {
    return fields.size() > MESSAGE
        && SESSION_ID.matcher(fields.get(SESSION)).matches()
        && !fields.get(SEVERITY).isEmpty()
        && Character.isLetter(fields.get(SEVERITY).charAt(0));
  }
}
