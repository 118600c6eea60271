package amaze.bench;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * Plans and runs statements within the session's transaction, which keeps nothing of them. To time
 * a write, it rolls that transaction back and starts another.
 */
final class QueryTimer {
  /** A short statement is repeated until its runs add up to this, or number MOST_RUNS. */
  private static final double MEASURABLE_SECONDS = 0.1;

  private static final int MOST_RUNS = 301;

  private static final String INDEXES_OF_LOCKED_TABLES =
      "SELECT relname FROM pg_index JOIN pg_class ON oid = indexrelid"
          + " WHERE indrelid IN (SELECT relation FROM pg_locks WHERE pid = pg_backend_pid())";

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
    return explain("FORMAT JSON", sql);
  }

  String queryId(String sql) {
    return explain("FORMAT JSON, VERBOSE", sql).path("Query Identifier").asText();
  }

  private JsonNode explain(String options, String sql) {
    return client.undone(
        () -> {
          limit(policy.cap().plusMinutes(1), false);
          return Json.parse(client.column("EXPLAIN (" + options + ") " + sql).get(0)).path(0);
        });
  }

  /** The time of one call. Of two middle runs the faster counts, since noise only adds time. */
  Timed time(Queries.Query query) {
    List<Timed> runs = new ArrayList<>();
    double total = 0;
    while (runs.size() < policy.runs() || (total < MEASURABLE_SECONDS && runs.size() < MOST_RUNS)) {
      if (writes(query)) {
        // Only a later transaction can prune the dead rows of the last run, as on a real server.
        client.execute("ROLLBACK; BEGIN");
      }
      Timed run = once(query);
      if (!run.finished() && runs.isEmpty()) {
        return run;
      }
      runs.add(run);
      total += run.seconds();
    }
    runs.sort(Comparator.comparingDouble(Timed::seconds));
    return runs.get((runs.size() - 1) / 2);
  }

  /** The names of the indexes of all tables that a write or its triggers use. Empty if it fails. */
  Optional<List<String>> indexesOfTables(Queries.Query write) {
    client.execute("ROLLBACK; BEGIN");
    return client.undone(
        () ->
            run(write.sql(), true).finished()
                ? Optional.of(client.column(INDEXES_OF_LOCKED_TABLES))
                : Optional.empty());
  }

  Timed once(Queries.Query query) {
    return client.undone(() -> run(query.sql(), writes(query)));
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
