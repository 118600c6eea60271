package amaze.ingest;

import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a csvlog line by line, since a log shipper's prefix also lands inside quoted fields. */
final class PrefixedCsvLog {
  /** The columns from log_time to session_id. */
  private static final Pattern START =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d\\.\\d{3} [^ ,]+,(?:[^,]*,){4}\\p{XDigit}+\\.\\p{XDigit}+,");

  private final Consumer<LogEntry> entries;
  private final Consumer<SkipReason> skipped;
  private final StringBuilder record = new StringBuilder();
  private String prefix = "";
  private boolean inQuotes;

  PrefixedCsvLog(Consumer<LogEntry> entries, Consumer<SkipReason> skipped) {
    this.entries = entries;
    this.skipped = skipped;
  }

  /** Whether the first record in a text has a prefix. */
  static boolean isIn(String head) {
    Matcher start = START.matcher(head);
    if (!start.find()) {
      return false;
    }
    int line =
        Math.max(head.lastIndexOf('\n', start.start()), head.lastIndexOf('\r', start.start())) + 1;
    String prefix = head.substring(line, start.start());
    // A spreadsheet may have quoted the first column.
    return prefix.length() > 1 && !Label.isCertainIn(prefix);
  }

  /** Says whether the line was part of a record. */
  boolean add(String line) {
    Matcher start = START.matcher(line);
    if (start.find()) {
      finish();
      prefix = line.substring(0, start.start());
      append(line.substring(start.start()));
      return true;
    }
    if (!inQuotes) {
      return false;
    }
    SharedPrefix shared = SharedPrefix.of(line + " ", prefix);
    if (shared.endInFirst() < prefix.length()) {
      return false;
    }
    append("\n" + line.substring(Math.min(line.length(), shared.end())));
    return true;
  }

  boolean isInsideRecord() {
    return inQuotes;
  }

  /** The characters that it holds on to. */
  int size() {
    return record.length();
  }

  void finish() {
    if (inQuotes) {
      skipped.accept(record.length() < Lines.LONGEST ? SkipReason.DAMAGED : SkipReason.TOO_LONG);
    }
    inQuotes = false;
    record.setLength(0);
  }

  private void append(String text) {
    record.append(text);
    inQuotes ^= text.chars().filter(each -> each == '"').count() % 2 == 1;
    if (!inQuotes) {
      Csv.first(1, record.toString(), ',').forEach(fields -> CsvLog.add(fields, entries, skipped));
    }
    if (!inQuotes || record.length() >= Lines.LONGEST) {
      finish();
    }
  }
}
