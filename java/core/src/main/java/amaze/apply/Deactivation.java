package amaze.apply;

import amaze.db.Database;
import amaze.db.Session;
import amaze.spi.AmazeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Runs DROP INDEX CONCURRENTLY or REINDEX CONCURRENTLY up to the last step, which is the one that
 * conflicts with a standby's queries. By then the old index is dead (pg_index.indislive), so no new
 * query locks it, and it can be dropped once the running ones have ended.
 *
 * <p>Both statements wait for all holders of a lock on the table, before they mark the index dead
 * and again afterwards. Two sessions take turns to hold ACCESS SHARE, which blocks no reader or
 * writer, and the statement is canceled in its second wait.
 */
final class Deactivation {
  private record Holder(Database database, long pid) {
    /**
     * LOCK TABLE would refuse a materialized view. PREPARE takes the same lock, and reads nothing.
     */
    void lock(String table) {
      database.command("BEGIN");
      database.command("PREPARE amaze_lock AS SELECT FROM ONLY " + table);
      database.command("DEALLOCATE amaze_lock");
    }

    void unlock() {
      database.command("ROLLBACK");
    }
  }

  private final Session session;
  private final DdlSession ddl;
  private final List<Holder> holders = new ArrayList<>();
  private boolean dead;

  Deactivation(Session session, DdlSession ddl) {
    this.session = session;
    this.ddl = ddl;
  }

  /** False where the server has no two connections to spare. */
  boolean isPossible() {
    while (holders.size() < 2) {
      Optional<Session> more = session.companion();
      if (more.isEmpty()) {
        return false;
      }
      holders.add(new Holder(more.get().database(), more.get().pid()));
    }
    return true;
  }

  /** After {@link #isPossible}. The table is named as in SQL. */
  void run(String table, String sql, String phase, Supplier<Optional<AmazeException>> objection) {
    dead = false;
    long pid = ddl.session().pid();
    long deadBefore = deadIndexes(table);
    try {
      holders.get(0).lock(table);
      ddl.concurrently(sql, phase, () -> objection.get().or(() -> step(table, pid, deadBefore)));
    } catch (AmazeException failure) {
      if (!dead || failure.endsRun()) {
        throw failure;
      }
    } finally {
      holders.forEach(Holder::unlock);
    }
  }

  private Optional<AmazeException> step(String table, long pid, long deadBefore) {
    try {
      // In this order, so that the second wait is never taken for the first.
      String blocks = "SELECT WHERE ?::integer = ANY (pg_blocking_pids(?::integer))";
      boolean waits = session.database().exists(blocks, holders.get(0).pid(), pid);
      if (deadIndexes(table) > deadBefore) {
        dead = true;
        return Optional.of(RetryPolicy.notNow("the index is dead"));
      }
      if (waits) {
        holders.get(1).lock(table);
        holders.get(0).unlock();
        Collections.reverse(holders);
      }
      return Optional.empty();
    } catch (AmazeException failure) {
      return Optional.of(failure);
    }
  }

  private long deadIndexes(String table) {
    String sql = "SELECT FROM pg_index WHERE indrelid = to_regclass(?) AND NOT indislive";
    return session.database().query(sql, table).size();
  }
}
