package amaze.spi;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * A host's wish to end the run, after a cancel or Ctrl-C. It waits for a moment where an index is
 * half built or half dropped, so that the engine can drop it.
 */
public final class CancellationToken {
  /** Less than the extension's worker waits before it kills the sidecar. */
  private static final long GRACE_SECONDS = 8;

  private final Lock shield = new ReentrantLock(true);
  private volatile boolean requested;

  /** Returns when the host may end, and says whether nothing is left half done. */
  public boolean request() {
    requested = true;
    try {
      return shield.tryLock(GRACE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  public boolean isRequested() {
    return requested;
  }

  /** For work that is short, or looks at {@link #isRequested} and then cleans up after itself. */
  public <T> T shielding(Supplier<T> work) {
    shield.lock();
    try {
      return work.get();
    } finally {
      shield.unlock();
    }
  }
}
