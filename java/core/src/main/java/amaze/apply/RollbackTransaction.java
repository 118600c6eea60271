package amaze.apply;

import amaze.catalog.Bytes;
import amaze.db.Database;
import amaze.db.ExecutionRole;
import amaze.db.Row;
import amaze.db.Sandbox;
import amaze.db.Session;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Arguments;
import amaze.text.Resources;
import amaze.trial.CallTimer;
import amaze.workload.DatabaseContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A transaction in which indexes are built and statements run, and of which nothing stays. An index
 * is built once. To go without it, it is dropped after a savepoint.
 */
public final class RollbackTransaction implements AutoCloseable {
  private static final String LEAVES = Resources.sql(RollbackTransaction.class, "table-leaves.sql");
  private static final String FREEZE_STATISTICS =
      Resources.sql(RollbackTransaction.class, "freeze-statistics.sql");

  private final DdlSession ddl;
  private final Database database;
  private final CallTimer timer;
  private final DatabaseContext server;
  private final Deadline deadline;

  /** An index keeps its number, so that its plans look the same after another build. */
  private final Map<Index, Integer> numbers = new HashMap<>();

  private final Map<String, Index> byName = new HashMap<>();

  /** The qualified name of each built index, or one for each partition. */
  private final Map<Index, List<String>> built = new LinkedHashMap<>();

  private List<Index> dropped = List.of();

  /** The statements of these roles can be run in it. */
  public RollbackTransaction(
      DatabaseContext server, Collection<String> roles, Deadline deadline, EventListener events) {
    this.server = server;
    this.deadline = deadline;
    ddl = new DdlSession(server.session(), DdlOptions.parse(Arguments.NONE), events);
    database = ddl.session().database();
    Sandbox sandbox = server.sandbox().copyIn(ddl.session());
    timer = CallTimer.inTransaction(ddl.session(), sandbox);
    // A savepoint would undo the functions that the sandbox creates on first use.
    roles.forEach(role -> sandbox.text(ExecutionRole.of(role), "SELECT ''"));
    begin();
  }

  /** Before any work is done. */
  public static void require(Session session) {
    session.requirePrimary("the option measure builds indexes");
    if (session.planningServers().areReplicas()) {
      throw AmazeException.invalid(
          "the option measure builds and times indexes on this server, so it does not go with plan_on",
          "Leave out one of them.");
    }
    if (session.isBorrowed()) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          "the option measure needs a session of its own",
          "Connect to the server itself and not to a pooler. Under PL/Java, SET amaze.host = 'sidecar'.");
    }
  }

  public CallTimer timer() {
    return timer;
  }

  /** The indexes by the names that plans have for them. */
  public Map<String, Index> names() {
    return Collections.unmodifiableMap(byName);
  }

  public Set<Index> built() {
    return Collections.unmodifiableSet(built.keySet());
  }

  /** Gives its size. After a failure the transaction goes on without it. */
  public Bytes build(CreateIndex statement) {
    Index index = statement.index();
    if (index.table().storage().layout().parts().isPresent()) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED, "the option measure builds no index on shards or chunks", null);
    }
    if (UnsafeConstantCheck.unsafeType(server, index).isPresent()) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED, "its constants could run a user's code", null);
    }
    restore();
    int number = numbers.computeIfAbsent(index, any -> numbers.size());
    List<String> parts = new ArrayList<>();
    Bytes size = Bytes.ZERO;
    database.command("SAVEPOINT built");
    try {
      for (Row leaf : database.query(LEAVES, index.table().oid(), index.table().oid())) {
        String name = "amaze_trial_" + number + "_" + parts.size();
        byName.put(name, index);
        parts.add(leaf.text("schema") + "." + name);
        size = size.plus(buildOn(leaf.text("name"), statement, name, parts.get(parts.size() - 1)));
      }
    } catch (AmazeException failure) {
      if (!ddl.isBusy()) {
        database.command("ROLLBACK TO built; RELEASE built");
      }
      throw failure;
    }
    database.command("RELEASE built");
    built.put(index, parts);
    return size;
  }

  /** Until {@link #restore}, no other session can read a table that has lost an index. */
  public void keepOnly(Collection<Index> indexes) {
    List<Index> others = built.keySet().stream().filter(each -> !indexes.contains(each)).toList();
    if (!others.equals(dropped)) {
      restore();
      if (!others.isEmpty()) {
        List<String> parts =
            others.stream().flatMap(each -> built.getOrDefault(each, List.of()).stream()).toList();
        database.command("SAVEPOINT dropped");
        dropped = others;
        try {
          ddl.concurrently("DROP INDEX " + String.join(", ", parts), "measuring", Optional::empty);
        } catch (AmazeException failure) {
          restore();
          throw failure;
        }
      }
    }
  }

  /** Brings back every built index, and lets other sessions read the tables again. */
  public void restore() {
    if (!dropped.isEmpty() && !ddl.isBusy()) {
      database.command("ROLLBACK TO dropped; RELEASE dropped");
      dropped = List.of();
    }
  }

  /** Only the end of a transaction frees the files of its indexes. */
  public void startAgain() {
    database.command("ROLLBACK");
    built.clear();
    dropped = List.of();
    begin();
  }

  /** A session that is still building is lost, and its end rolls back. */
  @Override
  public void close() {
    if (!ddl.isBusy()) {
      database.command("ROLLBACK");
      database.change("SELECT pg_advisory_unlock_all()");
    }
  }

  /** The server ends it by itself if amaze should hang. */
  private void begin() {
    long idle = Math.min(Integer.MAX_VALUE, 60_000 + Math.max(0, deadline.remaining().toMillis()));
    database.command("BEGIN; SET LOCAL idle_in_transaction_session_timeout = " + idle);
    if (ddl.session().isSuperuser()) {
      // Otherwise an ANALYZE would put off autovacuum's next one.
      database.command("SET LOCAL track_counts = off");
    }
  }

  private Bytes buildOn(String table, CreateIndex statement, String name, String qualified) {
    Index index = statement.index();
    // CREATE INDEX and ANALYZE overwrite the table's row count in place, which no rollback undoes.
    // This gives them a new version of the catalog's row to write on.
    run("ALTER TABLE " + table + " SET (log_autovacuum_min_duration = -1)", index);
    runAsCaller(statement.ddlOn(table, name, false), index);
    Row part =
        database.row(
            "SELECT indcheckxmin, indexprs IS NOT NULL AND indpred IS NULL AS has_statistics,"
                + " pg_table_size(indexrelid) AS size FROM pg_index WHERE indexrelid = ?::regclass",
            qualified);
    if (part.isTrue("indcheckxmin")) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          "rows were updated so recently that only a later transaction could use it",
          null);
    }
    if (part.isTrue("has_statistics")) {
      database
          .query(FREEZE_STATISTICS, qualified)
          .forEach(row -> run(row.text("statement"), index));
      runAsCaller("ANALYZE " + table, index);
    }
    return new Bytes(part.integer("size"));
  }

  /** The session's own role cannot be set again in a transaction that has failed. */
  private void runAsCaller(String sql, Index index) {
    ddl.asCaller(
        () -> {
          try {
            run(sql, index);
          } catch (AmazeException failure) {
            if (!ddl.isBusy()) {
              database.command("ROLLBACK TO built");
            }
            throw failure;
          }
        });
  }

  private void run(String sql, Index index) {
    ddl.concurrently(
        sql,
        "building " + index + " to measure it",
        () ->
            Optional.of(RetryPolicy.notNow("the time limit was reached"))
                .filter(any -> deadline.passed()));
  }
}
