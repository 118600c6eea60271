package amaze.command;

import amaze.apply.DdlJob;
import amaze.apply.DdlOptions;
import amaze.db.Session;
import amaze.pipeline.StoredRun;
import amaze.spi.EventListener;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Function;

/** The rows of a command. A row may lack a column, which is then NULL, and may have others. */
public record Result(List<String> columns, List<ObjectNode> rows) {
  static final Result NONE = new Result(List.of(), List.of());

  /** Runs a job that changes indexes, and gives a row for each thing that it did. */
  static Result ofJob(
      Session session,
      DdlOptions options,
      EventListener events,
      Function<DdlJob, DdlJob.Report> work) {
    return of(
        "action table_name index_name detail run_id", DdlJob.run(session, options, events, work));
  }

  static Result of(StoredRun run) {
    return of(
        "ddl size_bytes saving_pct regression_risk reason table_name index_name run_id hazard write_overhead_pct wal_bytes_per_day",
        run.rows());
  }

  static Result of(String columns, List<ObjectNode> rows) {
    return new Result(List.of(columns.split(" ")), rows);
  }
}
