package amaze.ingest;

import amaze.workload.SqlTextSource;

/** What an input holds. The logs come last, the one first that says most about its entries. */
enum InputFormat {
  /** Also whatever is none of the others, which {@link SqlFiles} then refuses. */
  SQL,
  EXPORT,
  JSONLOG,
  CSVLOG,
  /** A JSON document with a log's lines or entries in it. */
  JSON_DOWNLOAD,
  /** A table with a log's lines or entries in one column. */
  CSV_DOWNLOAD,
  /** stderr or syslog, or any format behind a log shipper's prefix. */
  LINES;

  /** The head decides, and the name only where that could be either of two kinds. */
  static InputFormat of(Input input, boolean foundInFolder) {
    String head = input.head();
    // SQL may quote a log, and the tail of a log may start inside a statement.
    if (SqlTextSource.startsAsSql(head)
        && (input.isNamed("sql")
            || !(head.startsWith("\t") || input.isNamed("csv", "tsv", "json", "log")))) {
      return SQL;
    }
    if (Downloads.isJson(head)) {
      return JSON_DOWNLOAD;
    }
    if (Downloads.csvSeparator(head).isPresent() && CsvLog.separator(head).isEmpty()) {
      return CSV_DOWNLOAD;
    }
    // Until the server has opened its CSV or JSON log, it writes those entries to stderr's file.
    double logShare = StderrLog.shareOfLines(head);
    if (logShare > 0.5 || PrefixedCsvLog.isIn(head)) {
      return LINES;
    }
    if (JsonLog.isIn(head)) {
      return JSONLOG;
    }
    if (CsvLog.separator(head).isPresent()) {
      return CSVLOG;
    }
    // A folder may hold notes that quote a log, and data with a column named query.
    boolean strict = foundInFolder || input.isNamed("sql");
    if (StatisticsExport.isIn(head, strict)) {
      return EXPORT;
    }
    // Other programs may have written most of a log.
    return (!strict || input.isNamed("log", "json", "jsonl")) && LogLines.isIn(head) ? LINES : SQL;
  }

  boolean isLog() {
    return this != SQL && this != EXPORT;
  }
}
