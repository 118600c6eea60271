package amaze.cli.sidecar;

import amaze.spi.AmazeException;
import amaze.spi.CancellationToken;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.WarningsOnly;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/**
 * Repeats the request of watcher.c until no index is on probation. It holds no session between two
 * looks, so it keeps nobody from dropping or copying the database. Its lines go to the server's
 * log.
 */
record ProbationWatcher(PrintStream out, CancellationToken stop) {
  private static final long SHORTEST_PAUSE_MILLISECONDS = 3_000;
  private static final long LONGEST_PAUSE_MILLISECONDS = 60_000;

  /** Between those, it rests so many times as long as a look takes. */
  private static final long PAUSE_FACTOR = 25;

  /** Returns the exit code. */
  int run(JsonNode request) {
    // A warning that holds for days is logged once.
    Set<String> logged = new HashSet<>();
    EventListener events =
        new WarningsOnly(
            message -> {
              if (logged.add(message)) {
                out.println(message);
              }
            },
            stop);
    // One slow look, such as the first, says little about the next.
    long previous = 0;
    try {
      while (true) {
        Deadline clock = Deadline.after(Duration.ZERO);
        if (Sidecar.execute(request, events).rows().isEmpty()) {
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
}
