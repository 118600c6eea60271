package amaze.cli;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;

/** A table on which one index serves a lookup, and lures ORDER BY ... LIMIT into a slow plan. */
final class Events {
  /** The rows lie in another order than their times, and those of account 77 are the latest. */
  static final String TABLE =
      """
      CREATE TABLE events AS
      SELECT at, CASE WHEN at > 59000 THEN 77 ELSE 100 + at % 50 END AS account, 'secret' || at AS tag, 0 AS visits
      FROM generate_series(1, 60000) at ORDER BY at > 59000, md5(at::text);
      ALTER TABLE events ADD PRIMARY KEY (account, visits, tag);
      ANALYZE events
      """;

  static final String INDEX = "amaze_at ON events (at)";
  static final String LOOKUP = "SELECT tag FROM events WHERE at = %d";
  static final String TRAPPED = "SELECT * FROM events WHERE account = 77 ORDER BY at LIMIT 5";

  /** The slow plan touches more than this. */
  static final long SLOW_BLOCKS = 50_000;

  private Events() {}

  /** Those that one call touches. */
  static long blocks(Client client, String sql) {
    JsonNode plan =
        Json.parse(client.value("EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) " + sql)).at("/0/Plan");
    return plan.path("Shared Hit Blocks").asLong() + plan.path("Shared Read Blocks").asLong();
  }
}
