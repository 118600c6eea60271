package amaze.ingest;

import amaze.spi.EventListener;
import amaze.text.Phrases;
import amaze.workload.WorkloadPlanner;
import org.jspecify.annotations.Nullable;

/** Why a part of a log or an export is no workload. */
enum SkipReason {
  FAILED("statement", "statements", "that failed", null),
  TOO_LONG(
      "statement",
      "statements",
      "of over " + WorkloadPlanner.LONGEST_STATEMENT + " characters",
      null),
  DAMAGED("log entry", "log entries", "that could not be read", "Was the log cut off, or edited?"),
  BROKEN_JSON(
      "download",
      "downloads",
      "from the place where its JSON breaks off",
      "Was it cut off, or edited? Download it again."),
  MISSING_CHUNK(
      "statement",
      "statements",
      "of which syslog has lost a part",
      "The numbers such as [12-3] have gaps. Raise the rate limit of syslog or journald, or use the server's own log file."),
  UNINDENTED(
      "statement",
      "statements",
      "whose next line may be more of it or another program's output",
      "The server starts a statement's later lines with a tab, and this log has none. Keep leading white space when you ship it, or use the server's own log file."),
  STRAY_LINE(
      "line",
      "lines",
      "of SQL whose prefix matches no log entry, so the statement before may be cut short",
      "Remove the log shipper's prefix from each line, or use the server's own log file."),
  NO_MESSAGE(
      "record",
      "records",
      "whose message is null, so the statement before may be cut short",
      "journalctl -o json needs --all for a message of over 4096 bytes."),
  NOT_SQL("row", "rows", "of the export with no SQL in the column query", null),
  HIDDEN(
      "statement",
      "statements",
      "whose text the export does not show",
      "Export pg_stat_statements as a role that has pg_read_all_stats.");

  private final String singular;
  private final String plural;
  private final String why;
  private final @Nullable String hint;

  SkipReason(String singular, String plural, String why, @Nullable String hint) {
    this.singular = singular;
    this.plural = plural;
    this.why = why;
    this.hint = hint;
  }

  void report(long count, EventListener events) {
    String message = "left out " + Phrases.count(count, singular, plural) + " " + why;
    switch (this) {
      case BROKEN_JSON, MISSING_CHUNK, UNINDENTED, STRAY_LINE, NO_MESSAGE ->
          events.warning(message, hint);
      default -> events.notice(message, hint);
    }
  }
}
