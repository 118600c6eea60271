package amaze.cli.sidecar;

import amaze.spi.AmazeException;
import amaze.spi.CancellationToken;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Repeats the request of watcher.c until no index is on probation. It holds no session between two
 * looks, so it keeps nobody from dropping or copying the database. Its lines go to the server's
 * log.
 */
final class ProbationWatcher implements EventListener {
  private static final long SHORTEST_PAUSE_MILLISECONDS = 3_000;
  private static final long LONGEST_PAUSE_MILLISECONDS = 60_000;

  /** Between those, it rests so many times as long as a look takes. */
  private static final long PAUSE_FACTOR = 25;

  private final PrintStream out;
  private final CancellationToken stop;

  /** A warning that holds for days is logged once. */
  private final Set<String> logged = new HashSet<>();

  ProbationWatcher(PrintStream out, CancellationToken stop) {
    this.out = out;
    this.stop = stop;
  }

  /** Returns the exit code. */
  int run(JsonNode request) {
    // One slow look, such as the first, says little about the next.
    long previous = 0;
    try {
      while (true) {
        Deadline clock = Deadline.after(Duration.ZERO);
        if (Sidecar.execute(request, this).rows().isEmpty()) {
          return 0;
        }
        long took = clock.elapsed().toMillis();
        long pause = Math.min(LONGEST_PAUSE_MILLISECONDS, PAUSE_FACTOR * Math.min(took, previous));
        previous = took;
        Thread.sleep(Math.max(SHORTEST_PAUSE_MILLISECONDS, pause));
      }
    } catch (AmazeException failure) {
      out.println(failure.withoutValues());
      return 1;
    } catch (InterruptedException interrupted) {
      return 1;
    }
  }

  @Override
  public CancellationToken stop() {
    return stop;
  }

  @Override
  public void progress(String phase, int done, int total) {}

  @Override
  public void notice(String message, @Nullable String hint) {}

  @Override
  public void warning(String message, @Nullable String hint) {
    if (logged.add(message)) {
      out.println(message);
    }
  }
}
