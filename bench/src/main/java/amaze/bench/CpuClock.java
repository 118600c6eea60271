package amaze.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.LongSupplier;

/** The CPU time of a session's backend, as Linux counts it. Other processes do not add to it. */
public record CpuClock(Path file) implements LongSupplier {
  public static CpuClock of(Client client) {
    return new CpuClock(
        Path.of("/proc", client.column("SELECT pg_backend_pid()").get(0), "schedstat"));
  }

  /** Whether the backend runs on this machine, and does all of a statement's work itself. */
  public static boolean isUsable(Client client) {
    String localAndSerial =
        "SELECT coalesce(inet_server_addr() = inet_client_addr(), true)"
            + " AND current_setting('max_parallel_workers_per_gather') = '0'";
    if (!client.column(localAndSerial).contains("t")) {
      return false;
    }
    CpuClock clock = of(client);
    try {
      // A server in a container has its own process ids.
      if (!Files.readString(clock.file.resolveSibling("comm")).startsWith("post")) {
        return false;
      }
      long before = clock.getAsLong();
      client.execute("SELECT count(*) FROM generate_series(1, 100000)");
      return clock.getAsLong() - before > Duration.ofMillis(1).toNanos();
    } catch (IOException | UncheckedIOException noSuchProcess) {
      return false;
    }
  }

  /** In nanoseconds. It is exact while the backend waits, and up to a tick behind while it runs. */
  @Override
  public long getAsLong() {
    try {
      String line = Files.readString(file);
      return Long.parseLong(line.substring(0, line.indexOf(' ')));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
