package amaze.workload;

import amaze.db.ExecutionRole;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Tokens;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Has the second session make the generic plans of the next statements, while the first plans the
 * present one. The statements keep their order, so no result depends on it.
 */
final class GenericPlanPrefetcher implements AutoCloseable {
  /** Statements. The plan of one on a thousand partitions takes some megabytes. */
  static final int AHEAD = 6;

  private record Request(ExecutionRole runAs, String query) {}

  private final PlannerSessionPool sessions;
  private final Map<Request, Future<GenericPlan>> coming = new LinkedHashMap<>();
  private final ExecutorService worker =
      Executors.newSingleThreadExecutor(
          work -> {
            Thread thread = new Thread(work, "generic plans");
            thread.setDaemon(true);
            return thread;
          });

  GenericPlanPrefetcher(PlannerSessionPool sessions) {
    this.sessions = sessions;
  }

  /** Says what is likely to be asked for soon. There must be a second session. */
  void expect(ExecutionRole runAs, Tokens query) {
    PlannerSessionPool.PooledSession pooled = sessions.second().orElseThrow();
    coming.computeIfAbsent(
        new Request(runAs, query.text()),
        any -> worker.submit(() -> GenericPlan.of(pooled, runAs, query)));
    if (coming.size() > AHEAD + 1) {
      Iterator<Future<GenericPlan>> unasked = coming.values().iterator();
      unasked.next().cancel(false);
      unasked.remove();
    }
  }

  GenericPlan of(ExecutionRole runAs, Tokens query) {
    return Optional.ofNullable(coming.remove(new Request(runAs, query.text())))
        .flatMap(GenericPlanPrefetcher::outcome)
        .orElseGet(() -> sessions.onServer(pooled -> GenericPlan.of(pooled, runAs, query)));
  }

  /** None after a failure, which the statements before this one may have cured meanwhile. */
  private static Optional<GenericPlan> outcome(Future<GenericPlan> future) {
    try {
      return Optional.of(future.get());
    } catch (ExecutionException ended) {
      if (ended.getCause() instanceof AmazeException failure
          && failure.throwIfFatal().is(SqlState.LIMIT_EXCEEDED)) {
        throw failure;
      }
      return Optional.empty();
    } catch (InterruptedException interrupted) {
      throw AmazeException.stopped();
    }
  }

  @Override
  public void close() {
    coming.values().forEach(future -> future.cancel(false));
    worker.shutdown();
  }
}
