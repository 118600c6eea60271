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

/** One night's row of amaze.nights. A dry run has none. */
public final class TuningRunLog {
  /** How a night has ended. */
  public enum Outcome {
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
  private final Optional<Long> id;

  /** Begins a night. */
  public TuningRunLog(DdlJob job, JsonNode arguments) {
    this.job = job;
    this.database = job.session().database();
    if (job.care().dryRun()) {
      id = Optional.empty();
      return;
    }

    id =
        Optional.of(
            database.row("SELECT nextval('amaze.nights_night_id_seq') AS id").integer("id"));
    database.change(
        "INSERT INTO amaze.nights (night_id, role_name, started_at, outcome, arguments) VALUES (?::bigint, ?, now(), ?, ?::jsonb)",
        id.get(),
        role(),
        Outcome.RUNNING,
        arguments);
  }

  /** Records a night that has failed before it could begin, if there is a history to take it. */
  public static void refused(Session session, JsonNode arguments, AmazeException failure) {
    try {
      History.open(session);
      session
          .database()
          .change(
              "INSERT INTO amaze.nights (role_name, started_at, finished_at, outcome, summary, arguments) VALUES (?, now(), now(), ?, ?, ?::jsonb)",
              session.caller().role(),
              Outcome.FAILED,
              failure.withoutValues(),
              arguments);
    } catch (AmazeException unrecorded) {
      unrecorded.throwIfFatal();
    }
  }

  /** That of the caller's last full search, unless a later one was left unfinished. */
  public Optional<WorkloadFingerprint> routine() {
    return database
        .query(
            "SELECT routine FROM amaze.nights WHERE role_name = ? AND routine IS NOT NULL", role())
        .stream()
        .findFirst()
        .map(row -> new WorkloadFingerprint((ObjectNode) row.json("routine")));
  }

  /** Only the latest night keeps one. */
  public void keep(Optional<WorkloadFingerprint> routine) {
    id.ifPresent(
        own ->
            database.change(
                "UPDATE amaze.nights SET routine = CASE WHEN night_id = ?::bigint THEN ?::json END WHERE role_name = ? AND (routine IS NOT NULL OR night_id = ?::bigint)",
                own,
                routine.map(WorkloadFingerprint::json).orElse(null),
                role(),
                own));
  }

  /** The share of the workload's time that the night could plan. */
  public void notePlanned(double share) {
    id.ifPresent(
        own ->
            database.change(
                "UPDATE amaze.nights SET planned_pct = ?::numeric WHERE night_id = ?::bigint",
                RunRecord.percent(share),
                own));
  }

  public void end(Outcome outcome, String summary, Bytes budget, Optional<Long> runId) {
    id.ifPresent(
        own ->
            database.change(
                "UPDATE amaze.nights SET finished_at = now(), outcome = ?, summary = ?, budget_bytes = ?::bigint, owned_bytes = ?::bigint, run_id = ?::bigint WHERE night_id = ?::bigint",
                outcome,
                summary,
                budget.value(),
                job.ledger().sizeOf(any -> true).value(),
                runId.orElse(null),
                own));
  }

  /** Deletes what the caller's nights have recorded before that time. */
  public void expire(Duration keep) {
    id.ifPresent(
        any ->
            database.change(
                Resources.sql(TuningRunLog.class, "expire.sql"), role(), keep.toMillis()));
  }

  private String role() {
    return job.session().caller().role();
  }
}
