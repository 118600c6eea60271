package amaze.bench;

import amaze.advisor.Budget;
import amaze.catalog.Bytes;
import amaze.text.Resources;
import java.util.List;

/**
 * A database as a run found it.
 *
 * @param key changes with the tables, their indexes and statistics, and the server's settings
 * @param cpuClock whether statements can be timed by the backend's CPU time
 */
record Snapshot(String key, String database, String server, long tableBytes, boolean cpuClock) {
  static Snapshot of(Client client, boolean own) {
    List<String> row = client.rows(Resources.sql(Snapshot.class, "snapshot.sql")).get(0);
    // A crash resets the count of writes, and nothing writes to the benchmark's own cluster.
    String key = Digest.of(row.get(0), row.get(1), row.get(3), own ? "" : row.get(4));
    return new Snapshot(
        key, row.get(0), row.get(1), Long.parseLong(row.get(2)), CpuClock.isUsable(client));
  }

  Bytes budget(String text) {
    return Budget.parse(text).resolve(() -> new Bytes(tableBytes));
  }
}
