package amaze.apply;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import amaze.db.ExecutionRole;
import amaze.db.Row;
import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Resources;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * The session that changes indexes, watched from the engine's first one. It holds the lock that
 * allows one call in a database, so that the lock lasts for as long as any of its statements does.
 */
final class DdlSession {
  /** "amaze" in ASCII. */
  static final long LOCK = 0x616d617a65L;

  /** For a call that was cancelled a moment ago, and is cleaning up. */
  private static final Duration WAIT_FOR_LOCK = Duration.ofSeconds(5);

  private static final Duration BETWEEN_TRIES = Duration.ofMillis(100);

  private static final long WATCH_MILLISECONDS = 200;

  /** Well below deadlock_timeout, so that it is never the application that loses a deadlock. */
  private static final String BRIEF_LOCK_TIMEOUT = "100ms";

  private static final long BRIEF_MILLISECONDS = 400;
  private static final long BRIEF_MILLISECONDS_EACH = 3;

  private final Session watcher;
  private final Session session;
  private final DdlOptions ddlOptions;
  private final EventListener events;
  private final long pid;
  private final Optional<Long> globalPid;
  private boolean busy;

  DdlSession(Session watcher, DdlOptions ddlOptions, EventListener events) {
    this.watcher = watcher;
    this.session = watcher.another();
    this.ddlOptions = ddlOptions;
    this.events = events;
    this.pid = session.pid();
    this.globalPid = BuildWaits.globalPid(session.database());
    limit("0", 0);
    takeLock();
  }

  /**
   * A statement that waited for the lock would hold a snapshot. The holder's build would wait for
   * that, and lose its work to the deadlock.
   */
  private void takeLock() {
    Deadline end = Deadline.after(WAIT_FOR_LOCK);
    while (!session.database().exists("SELECT WHERE pg_try_advisory_lock(?::bigint)", LOCK)) {
      if (end.passed()) {
        Row holder =
            watcher.database().row(Resources.sql(DdlSession.class, "lock-holder.sql"), LOCK);
        throw new AmazeException(
            SqlState.OBJECT_IN_USE,
            "amaze is changing this database's indexes already"
                + holder.optional("pid").map(other -> ", in process " + other).orElse(""),
            "Wait until that call has ended. amaze.journal shows how far it has got.");
      }
      events.progress("waiting for another call that changes indexes", 0, 0);
      RetryPolicy.rest(Deadline.after(BETWEEN_TRIES), Optional::empty);
    }
  }

  Session session() {
    return session;
  }

  /** Whether a statement that could not be stopped still has the session. */
  boolean isBusy() {
    return busy;
  }

  /**
   * Runs what reads a definition or evaluates its expressions, with the caller's rights and names.
   */
  void asCaller(Runnable work) {
    boolean other = !session.role().equals(session.caller().role());
    String path = DdlJob.searchPath(session);
    session.set(
        other
            ? Map.of("role", session.caller().role(), "search_path", path)
            : Map.of("search_path", path));
    try {
      work.run();
    } finally {
      if (!busy) {
        String safe = ExecutionRole.SAFE_PATH;
        session.set(
            other ? Map.of("role", "none", "search_path", safe) : Map.of("search_path", safe));
      }
    }
  }

  /**
   * Runs a statement that blocks no reader or writer. It is cancelled when it waits too long, or
   * when the application would have to queue because of it.
   *
   * @param objection another reason to cancel it
   */
  void concurrently(String sql, String phase, Supplier<Optional<AmazeException>> objection) {
    Supplier<Boolean> work =
        () -> {
          session.database().command(sql);
          return true;
        };
    watched(work, phase, objection);
  }

  /** The same for any work in this session. */
  <T> T watched(Supplier<T> work, String phase, Supplier<Optional<AmazeException>> objection) {
    limit("0", 0);
    FutureTask<T> task = new FutureTask<>(work::get);
    Thread thread = new Thread(task, "index build");
    thread.setDaemon(true);
    busy = true;
    thread.start();
    events.progress(phase, 0, 0);
    Watch watch = new Watch(phase);
    Optional<AmazeException> reason = Optional.empty();
    while (true) {
      try {
        T result = task.get(WATCH_MILLISECONDS, TimeUnit.MILLISECONDS);
        busy = false;
        return result;
      } catch (TimeoutException running) {
        reason = reason.or(objection).or(watch::objection);
        if (reason.isPresent()) {
          watcher.database().query("SELECT pg_cancel_backend(?::integer)", pid);
        }
      } catch (ExecutionException ended) {
        AmazeException failure = AmazeException.from(requireNonNullElse(ended.getCause(), ended));
        busy = failure.endsRun() && !failure.is(SqlState.CANCELED);
        // The sandbox takes a late cancel for its own time limit.
        throw failure.is(SqlState.CANCELED, SqlState.LIMIT_EXCEEDED)
            ? reason.orElse(failure)
            : failure;
      } catch (InterruptedException interrupted) {
        throw AmazeException.stopped();
      }
    }
  }

  /** The same for one that leaves an INVALID index if the call is canceled halfway. */
  void unstoppably(String sql, String phase) {
    events
        .stop()
        .shielding(
            () -> {
              concurrently(sql, phase, Optional::empty);
              return true;
            });
  }

  /**
   * Runs statements that do block the application, all or none of them, and gives up before that
   * would be noticed. On a partitioned table, autovacuum gives way only to a session that has
   * waited for deadlock_timeout, so that wait comes first, for a lock that blocks no reader or
   * writer.
   *
   * @param relations how many they lock
   */
  void briefly(String table, List<String> statements, int relations, String check) {
    if (relations == 1) {
      runWithinLimits(statements, relations, check);
      return;
    }
    session.database().command("BEGIN");
    try {
      concurrently(
          "LOCK TABLE " + table + " IN SHARE UPDATE EXCLUSIVE MODE",
          "locking " + table,
          Optional::empty);
      runWithinLimits(statements, relations, check);
    } finally {
      // After an error this rolls back.
      if (!busy) {
        session.database().command("COMMIT");
      }
    }
  }

  private void runWithinLimits(List<String> statements, int relations, String check) {
    Duration most = Duration.ofMillis(BRIEF_MILLISECONDS + BRIEF_MILLISECONDS_EACH * relations);
    limit(BRIEF_LOCK_TIMEOUT, most.toMillis());
    String body =
        statements.stream().map(sql -> "EXECUTE " + Quoting.literal(sql) + "; ").collect(joining());
    Deadline timeout = Deadline.after(most);
    try {
      session.database().command("DO " + Quoting.literal("BEGIN " + body + check + " END"));
    } catch (AmazeException failure) {
      boolean late =
          failure.is(SqlState.LOCK_NOT_AVAILABLE)
              || (failure.is(SqlState.CANCELED) && timeout.passed());
      throw late ? RetryPolicy.notNow("its table is in use") : failure;
    }
  }

  private void limit(String lockTimeout, long statementMilliseconds) {
    if (busy) {
      throw new AmazeException(
          SqlState.CANNOT_CONNECT, "amaze has lost the session in which it builds", null);
    }
    String statementTimeout = Long.toString(statementMilliseconds);
    session.set(Map.of("lock_timeout", lockTimeout, "statement_timeout", statementTimeout));
  }

  /** One statement's progress, and its waits. */
  private final class Watch {
    private final String phase;
    private final Deadline running = Deadline.after(Duration.ZERO);
    private final BuildWaits waits = new BuildWaits(watcher.database(), pid, globalPid);
    private Duration worked = Duration.ZERO;

    Watch(String phase) {
      this.phase = phase;
    }

    Optional<AmazeException> objection() {
      Row state = waits.read();
      if (state.optional("holds_up").isPresent()) {
        return Optional.of(
            RetryPolicy.notNow("process " + state.text("holds_up") + " needs its table"));
      }
      Optional<String> lock = state.optional("waits_for");
      if (lock.isEmpty()) {
        worked = running.elapsed();
        String done = state.optional("percent").map(percent -> ", " + percent + "%").orElse("");
        String step = state.optional("phase").map(its -> " (" + its + done + ")").orElse("");
        events.progress(phase + step, 0, 0);
        return Optional.empty();
      }
      String other =
          state.optional("behind").map(holder -> "process " + holder).orElse("another session");
      events.progress(phase + " (waiting for " + other + ")", 0, 0);
      // Giving up on an old transaction wastes the work so far, and waiting for it harms nobody.
      boolean forTable = lock.get().equals("relation");
      boolean harmless = !forTable || state.isTrue("behind_autovacuum");
      Duration most =
          harmless
              ? Collections.max(List.of(ddlOptions.patience(), worked))
              : ddlOptions.lockTimeout();
      String why = forTable ? " holds a lock on its table" : " is in a long transaction";
      boolean tooLong = running.elapsed().minus(worked).compareTo(most) > 0;
      return tooLong ? Optional.of(RetryPolicy.notNow(other + why)) : Optional.empty();
    }
  }
}
