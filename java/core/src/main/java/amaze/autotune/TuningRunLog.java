package amaze.autotune;

import amaze.apply.DdlJob;
import amaze.catalog.Bytes;
import amaze.db.Database;
import amaze.db.Session;
import amaze.history.History;
import amaze.history.RunRecord;
import amaze.spi.AmazeException;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One tuning run's row of amaze.tuning runs. A dry run has none. */
public final class TuningRunLog {
  /** How a tuning run has ended. */
  public enum Status {
    RUNNING,
    DONE,
    /** Something was put off or has failed, or the budget is exceeded. */
    INCOMPLETE,
    /** Too little of the workload could be planned, or none was recorded. */
    BLIND,
    OUTSIDE_WINDOW,
    FAILED,
    INTERRUPTED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  private final DdlJob job;
  private final Database database;
  private final Bytes budget;
  private final long id;

  /** Begins a run. */
  public TuningRunLog(DdlJob job, JsonNode arguments, Bytes budget) {
    this.job = job;
    this.database = job.database();
    this.budget = budget;
    this.id =
        job.isDryRun()
            ? 0
            : database.row("SELECT nextval('amaze.nights_night_id_seq') AS id").integer("id");
    change(
        "INSERT INTO amaze.nights (night_id, role_name, started_at, outcome, arguments) VALUES (?::bigint, ?, now(), ?, ?::jsonb)",
        id,
        role(),
        Status.RUNNING,
        arguments);
  }

  /**
   * Records a tuning run that has failed before it could begin, if there is a history to take it.
   */
  public static void refused(Session session, JsonNode arguments, AmazeException failure) {
    try {
      History.open(session);
      String sql =
          "INSERT INTO amaze.nights (role_name, started_at, finished_at, outcome, summary, arguments) VALUES (?, now(), now(), ?, ?, ?::jsonb)";
      String role = session.caller().role();
      session.database().change(sql, role, Status.FAILED, failure.withoutValues(), arguments);
    } catch (AmazeException unrecorded) {
      unrecorded.throwIfFatal();
    }
  }

  /** That of the caller's last full search, unless a later one was left unfinished. */
  Optional<WorkloadFingerprint> lastFullSearch() {
    return database
        .first(
            "SELECT routine FROM amaze.nights WHERE role_name = ? AND routine IS NOT NULL", role())
        .map(row -> new WorkloadFingerprint((ObjectNode) row.json("routine")));
  }

  /** Only the latest run keeps one. */
  void keep(Optional<WorkloadFingerprint> fingerprint) {
    change(
        "UPDATE amaze.nights SET routine = CASE WHEN night_id = ?::bigint THEN ?::json END WHERE role_name = ? AND (routine IS NOT NULL OR night_id = ?::bigint)",
        id,
        fingerprint.map(WorkloadFingerprint::json).orElse(null),
        role(),
        id);
  }

  Bytes budget() {
    return budget;
  }

  /** The share of the workload's time that the run could plan. */
  void notePlanned(double share) {
    change(
        "UPDATE amaze.nights SET planned_pct = ?::numeric WHERE night_id = ?::bigint",
        RunRecord.percent(share),
        id);
  }

  /** The row of amaze.runs that holds its advice. */
  void noteRun(long runId) {
    change("UPDATE amaze.nights SET run_id = ?::bigint WHERE night_id = ?::bigint", runId, id);
  }

  DdlJob.Report end(Status status, String summary) {
    change(
        "UPDATE amaze.nights SET finished_at = now(), outcome = ?, summary = ?, budget_bytes = ?::bigint, owned_bytes = ?::bigint WHERE night_id = ?::bigint",
        status,
        summary,
        budget.value(),
        job.builds().sizeOf(any -> true).value(),
        id);
    return new DdlJob.Report(summary, status != Status.INCOMPLETE);
  }

  /** Deletes what the caller's runs have recorded before that time. */
  void expire(Duration keep) {
    change(Resources.sql(TuningRunLog.class, "expire.sql"), role(), keep.toMillis());
  }

  private void change(String sql, @Nullable Object... parameters) {
    if (!job.isDryRun()) {
      database.change(sql, parameters);
    }
  }

  private String role() {
    return job.session().caller().role();
  }
}
