package amaze.workload;

import static java.util.Objects.requireNonNullElse;

import amaze.db.Sandbox;
import amaze.db.Session;
import amaze.plan.ExplainClient;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps two sessions busy at once. Only the waits for the server overlap: the engine's own code
 * runs on one thread at a time, so its caches need no locks.
 */
public final class PlannerSessionPool {
  /** One session, as far as work that is shared out needs it. */
  public record PooledSession(Sandbox sandbox, ExplainClient planner) {}

  private final Session session;
  private final PooledSession first;
  private final int mostSessions;
  private final ReentrantLock turn = new ReentrantLock();
  private Optional<PooledSession> second = Optional.empty();
  private boolean asked;

  private volatile @Nullable Thread secondThread;

  PlannerSessionPool(Session session, Sandbox sandbox, ExplainClient planner, int mostSessions) {
    this.session = session;
    this.mostSessions = mostSessions;
    this.first = new PooledSession(sandbox, planner);
  }

  Optional<PooledSession> second() {
    return second;
  }

  /**
   * Opens the second session, if the host can and the server has room. Says whether it is there.
   */
  public boolean openSecond() {
    if (mostSessions < 2 || asked) {
      return second.isPresent();
    }
    asked = true;
    second =
        session
            .planningServers()
            .second()
            .map(
                companion -> {
                  Sandbox sandbox = first.sandbox().copyIn(companion);
                  return new PooledSession(sandbox, first.planner().copyIn(sandbox));
                });
    return second.isPresent();
  }

  /** The items are started in their order. */
  public <T> void each(List<T> items, Consumer<T> work) {
    if (second.isEmpty()) {
      items.forEach(work);
      return;
    }

    AtomicInteger next = new AtomicInteger();
    Runnable drain =
        () -> {
          turn.lock();
          try {
            for (int i = next.getAndIncrement(); i < items.size(); i = next.getAndIncrement()) {
              work.accept(items.get(i));
            }
          } finally {
            // After a failure the other thread takes nothing more either.
            next.set(items.size());
            turn.unlock();
          }
        };
    FutureTask<Boolean> other = new FutureTask<>(drain, true);
    Thread thread = new Thread(other, "second session");
    thread.setDaemon(true);
    secondThread = thread;
    thread.start();
    drain.run();
    try {
      other.get();
    } catch (ExecutionException failure) {
      throw AmazeException.from(requireNonNullElse(failure.getCause(), failure));
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new AmazeException(SqlState.CANCELED, "the run was interrupted", null);
    }
  }

  /**
   * Uses this thread's session, and lets the other thread run meanwhile. The call must touch
   * nothing that they share, and must not be made from within a cache's computation.
   */
  public <R> R onServer(Function<PooledSession, R> call) {
    if (!turn.isHeldByCurrentThread()) {
      return call.apply(first);
    }
    PooledSession pooled =
        Thread.currentThread().equals(secondThread) ? second.orElseThrow() : first;
    turn.unlock();
    try {
      // Caches ask the first session from either thread, which must not come between two steps.
      synchronized (pooled.sandbox()) {
        return call.apply(pooled);
      }
    } finally {
      turn.lock();
    }
  }
}
