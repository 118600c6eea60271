package amaze.bench;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongSupplier;

/** Plans and runs statements within the session's transaction, which keeps nothing of them. */
final class QueryTimer {
  /** A short statement is repeated until its runs add up to this, or number MOST_RUNS. */
  private static final double MEASURABLE_SECONDS = 0.1;

  private static final int MOST_RUNS = 101;

  /** Each run leaves dead rows, and soon its page has no room for a heap-only update. */
  private static final int MOST_RUNS_OF_WRITE = 5;

  /** A statement that waits uses no CPU time. It is stopped after so many caps of wall time. */
  private static final int CAPS_OF_WAITING = 10;

  private static final Duration POLL = Duration.ofMillis(50);

  private final Client client;
  private final TimingPolicy policy;
  private final boolean mayWrite;
  private final LongSupplier clock;

  QueryTimer(Client client, TimingPolicy policy, boolean mayWrite) {
    this.client = client;
    this.policy = policy;
    this.mayWrite = mayWrite;
    this.clock = policy.cpu() ? CpuClock.of(client) : System::nanoTime;
  }

  TimingPolicy policy() {
    return policy;
  }

  /** Whether it runs in a transaction that can write. */
  boolean writes(Queries.Query query) {
    return mayWrite && query.writes();
  }

  JsonNode plan(String sql) {
    return client.undone(
        () -> {
          limit(policy.cap().plusMinutes(1), false);
          return Json.parse(client.column("EXPLAIN (FORMAT JSON) " + sql).get(0)).path(0);
        });
  }

  /** The time of one call. Of two middle runs the faster counts, since noise only adds time. */
  Timed time(Queries.Query query) {
    boolean writes = writes(query);
    int most = writes ? MOST_RUNS_OF_WRITE : MOST_RUNS;
    List<Timed> runs = new ArrayList<>();
    double total = 0;
    while (runs.size() < policy.runs() || (total < MEASURABLE_SECONDS && runs.size() < most)) {
      Timed run = once(query.sql(), writes);
      if (!run.finished() && runs.isEmpty()) {
        return run;
      }
      runs.add(run);
      total += run.seconds();
    }
    runs.sort(Comparator.comparingDouble(Timed::seconds));
    return runs.get((runs.size() - 1) / 2);
  }

  Timed once(String sql, boolean writes) {
    return client.undone(() -> run(sql, writes));
  }

  private Timed run(String sql, boolean writes) {
    Duration timeout = policy.cap().multipliedBy(policy.cpu() ? CAPS_OF_WAITING : 1);
    limit(timeout, writes);
    double cap = policy.capSeconds();
    long wallStart = System.nanoTime();
    long start = clock.getAsLong();
    try {
      if (policy.cpu()) {
        client.executeUntil(sql, POLL, () -> secondsSince(start) >= cap);
      } else {
        client.execute(sql);
      }
      double seconds = secondsSince(start);
      return new Timed(Math.min(seconds, cap), seconds >= cap, null);
    } catch (AmazeException failure) {
      // Somebody's cancel has the same SQLSTATE, and comes earlier.
      boolean capped =
          failure.is(SqlState.CANCELED)
              && (secondsSince(start) >= cap
                  || System.nanoTime() - wallStart >= timeout.toNanos() * 0.99);
      return new Timed(cap, capped, capped ? null : Client.reason(failure));
    }
  }

  private double secondsSince(long start) {
    return (clock.getAsLong() - start) / 1e9;
  }

  private void limit(Duration time, boolean writes) {
    client.execute(
        (writes ? "" : "SET LOCAL transaction_read_only = on; ")
            + "SET LOCAL statement_timeout = "
            + time.toMillis());
  }
}
