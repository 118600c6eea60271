package amaze.bench;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;

/** Plans and runs a query within the session's transaction, where it may write nothing. */
record QueryTimer(Client client, TimingPolicy timingPolicy) {
  JsonNode plan(String sql) {
    return client.undone(
        () -> {
          limit(timingPolicy.cap().plusMinutes(1));
          return Json.parse(client.column("EXPLAIN (FORMAT JSON) " + sql).get(0)).path(0);
        });
  }

  Timed time(String sql) {
    Timed best = client.undone(() -> once(sql));
    for (int run = 1; run < timingPolicy.runs() && best.finished(); run++) {
      Timed next = client.undone(() -> once(sql));
      best = next.seconds() < best.seconds() ? next : best;
    }
    return best;
  }

  private Timed once(String sql) {
    limit(timingPolicy.cap());
    double cap = timingPolicy.capSeconds();
    long start = System.nanoTime();
    try {
      client.execute(sql);
      double seconds = (System.nanoTime() - start) / 1e9;
      return new Timed(Math.min(seconds, cap), seconds >= cap, null);
    } catch (AmazeException failure) {
      // Somebody's cancel has the same SQLSTATE, and comes earlier.
      boolean capped =
          failure.is(SqlState.CANCELED) && (System.nanoTime() - start) / 1e9 >= cap * 0.99;
      return new Timed(cap, capped, capped ? null : Client.reason(failure));
    }
  }

  private void limit(Duration time) {
    client.execute(
        "SET LOCAL transaction_read_only = on; SET LOCAL statement_timeout = " + time.toMillis());
  }
}
