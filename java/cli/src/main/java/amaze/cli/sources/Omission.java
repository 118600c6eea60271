package amaze.cli.sources;

import amaze.host.Events;
import amaze.text.Phrases;
import amaze.workload.WorkloadPlanner;
import org.jspecify.annotations.Nullable;

/** Why a part of a log or an export is no workload. */
enum Omission {
  FAILED("statement", "statements", "that failed", null),
  TOO_LONG(
      "statement",
      "statements",
      "of over " + WorkloadPlanner.LONGEST_STATEMENT + " characters",
      null),
  DAMAGED("log entry", "log entries", "that could not be read", "Was the log cut off, or edited?"),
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

  Omission(String singular, String plural, String why, @Nullable String hint) {
    this.singular = singular;
    this.plural = plural;
    this.why = why;
    this.hint = hint;
  }

  void report(long count, Events events) {
    events.notice("left out " + Phrases.count(count, singular, plural) + " " + why, hint);
  }
}
