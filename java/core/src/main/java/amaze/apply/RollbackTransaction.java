package amaze.apply;

import static java.util.stream.Collectors.toSet;

import amaze.db.Database;
import amaze.db.Sandbox;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.plan.Plan;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Json;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** A transaction in which indexes are built and statements run, and of which nothing stays. */
final class RollbackTransaction implements AutoCloseable {
  private static final int RUNS = 2;

  /** The best time of a statement, and the indexes that its plan has read. */
  record Timing(double milliseconds, Set<String> indexes, boolean stopped) {}

  private final DdlSession ddl;
  private final Database database;
  private final Sandbox sandbox;
  private final DatabaseContext server;
  private boolean begun;

  RollbackTransaction(DatabaseContext server, DdlOptions ddlOptions, EventListener events) {
    this.server = server;
    ddl = new DdlSession(server.session(), ddlOptions, events);
    database = ddl.session().database();
    sandbox = server.sandbox().copyIn(ddl.session());
  }

  /** Statements must have been timed once before, since the sandbox's functions would be undone. */
  void begin() {
    begun = true;
    database.command("BEGIN");
    database.command("SET LOCAL idle_in_transaction_session_timeout = '1min'");
  }

  /** Builds an index, and keeps it in the transaction if a check passes. */
  void build(Index index, String name, BooleanSupplier check) {
    if (UnsafeConstantCheck.unsafeType(server, index).isPresent()) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED, "its constants could run a user's code", null);
    }
    database.command("SAVEPOINT built");
    ddl.asCaller(() -> create(index, name));
    database.command(check.getAsBoolean() ? "RELEASE built" : "ROLLBACK TO built; RELEASE built");
  }

  /** After updates in place, an index serves only later transactions than its own. */
  boolean isUsable(String name) {
    return !database.exists(
        "SELECT FROM pg_index, pg_class c WHERE relname = ?::name AND indcheckxmin"
            + " AND (indexrelid = c.oid OR indexrelid IN (SELECT relid FROM pg_partition_tree(c.oid)))",
        name);
  }

  /** A plan that reads the same indexes as before is not run again, which would only add noise. */
  Timing timeIfChanged(PlannedStatement statement, Timing before, Duration limit) {
    return indexes(statement).equals(before.indexes()) ? before : time(statement, limit);
  }

  /** A statement that reaches the limit counts as the limit. */
  Timing time(PlannedStatement statement, Duration limit) {
    Set<String> indexes = indexes(statement);
    double best = (double) limit.toMillis();
    for (int run = 0; run < RUNS; run++) {
      database.command(begun ? "SAVEPOINT timed" : "BEGIN");
      Deadline timeout = Deadline.after(limit);
      try {
        database.command("SET LOCAL statement_timeout = " + limit.toMillis());
        String plan =
            sandbox.text(
                statement.actor(), "EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) " + statement.sql());
        best = Math.min(best, Json.parse(plan).at("/0/Execution Time").asDouble());
      } catch (AmazeException failure) {
        if (!(failure.is(SqlState.CANCELED, SqlState.LIMIT_EXCEEDED) && timeout.passed())) {
          throw failure;
        }
      } finally {
        database.command(begun ? "ROLLBACK TO timed; RELEASE timed" : "ROLLBACK");
      }
    }
    return new Timing(best, indexes, best >= limit.toMillis());
  }

  /** A session that is still building is lost, and its end rolls back. */
  @Override
  public void close() {
    if (!ddl.isBusy()) {
      database.command("ROLLBACK");
      database.change("SELECT pg_advisory_unlock_all()");
    }
  }

  private Set<String> indexes(PlannedStatement statement) {
    return Plan.parse(sandbox.text(statement.actor(), "EXPLAIN (FORMAT JSON) " + statement.sql()))
        .nodes()
        .stream()
        .flatMap(node -> node.index().stream())
        .collect(toSet());
  }

  private void create(Index index, String name) {
    try {
      ddl.concurrently(
          CreateIndex.of(index).blockingDdl(name),
          "building " + index + " to measure it",
          Optional::empty);
    } catch (AmazeException failure) {
      if (!ddl.isBusy()) {
        database.command("ROLLBACK TO built");
      }
      throw failure;
    }
  }
}
