package amaze.apply;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Worker;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.text.Resources;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What one statement waits for and whom it holds up, on this server or on a worker of Citus. */
final class BuildWaits {
  private static final String WATCH = Resources.sql(BuildWaits.class, "watch.sql");

  /** Each look costs a connection to every worker. */
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

  private final Database database;
  private final long pid;
  private final Optional<Long> globalPid;
  private Deadline nextLook = Deadline.after(BETWEEN_LOOKS);
  private List<Row> onWorkers = List.of();

  BuildWaits(Database database, long pid, Optional<Long> globalPid) {
    this.database = database;
    this.pid = pid;
    this.globalPid = globalPid;
  }

  /** The number by which Citus names the connections that it opens for this session. */
  static Optional<Long> globalPid(Database database) {
    return database.hasExtension("citus")
        ? Optional.of(database.row("SELECT citus_backend_gpid() AS pid").integer("pid"))
        : Optional.empty();
  }

  /** The row of watch.sql that matters most. */
  Row read() {
    Row own = database.row(WATCH, pid);
    if (globalPid.isPresent() && nextLook.passed()) {
      onWorkers = Worker.all(database).stream().flatMap(each -> on(each).stream()).toList();
      nextLook = Deadline.after(BETWEEN_LOOKS);
    }
    for (String column : List.of("holds_up", "waits_for", "phase")) {
      Optional<Row> other =
          onWorkers.stream().filter(row -> row.optional(column).isPresent()).findFirst();
      if (own.optional(column).isPresent() || other.isPresent()) {
        return own.optional(column).isPresent() ? own : other.orElseThrow();
      }
    }
    return own;
  }

  private List<Row> on(Worker worker) {
    String backends =
        "pid FROM pg_stat_activity WHERE application_name = 'citus_internal gpid=%s'"
            .formatted(globalPid.orElseThrow());
    try {
      return worker.query(database, WATCH.replace("?::integer AS pid", backends)).stream()
          .map(row -> naming(worker, naming(worker, row, "holds_up"), "behind"))
          .toList();
    } catch (AmazeException failure) {
      // If the statement needs that worker, it fails by itself.
      return List.of();
    }
  }

  private static Row naming(Worker worker, Row row, String column) {
    return row.optional(column).map(other -> row.with(column, other + " on " + worker)).orElse(row);
  }
}
