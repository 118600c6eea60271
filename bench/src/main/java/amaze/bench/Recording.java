package amaze.bench;

import amaze.spi.AmazeException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One run of the queries in pg_stat_statements. It is kept, so that every budget and every build of
 * amaze gets the same times.
 *
 * @param contents tells whether the server still holds it, which after a crash it does not
 */
record Recording(String contents, List<String> remarks) {
  private static final String CONTENTS =
      "SELECT string_agg(queryid || ' ' || total_exec_time, ' ' ORDER BY queryid) FROM pg_stat_statements";

  /** Gives what the report must say about it. A user's statistics are left as they are. */
  static List<String> prepare(Target target, Queries queries, Store store, Flags flags)
      throws IOException {
    if (!target.own()) {
      return List.of("pg_stat_statements was read as it was");
    }
    JsonLinesStore<Recording> stored =
        new JsonLinesStore<>(flags.folder().resolve("recordings.jsonl"), Recording.class);
    String key = Digest.of(store.adviceScope(), flags.timingPolicy().cap());
    try (Client client = target.connect()) {
      Optional<Recording> kept =
          stored.get(key).filter(each -> each.contents().equals(contents(client)));
      if (kept.isPresent()) {
        return kept.get().remarks();
      }
      Log.say("Running the queries once for pg_stat_statements");
      List<String> remarks = run(client, queries, flags.timingPolicy().cap());
      stored.put(key, new Recording(contents(client), remarks));
      return remarks;
    }
  }

  /** A cancelled statement is not recorded, and the usual cause is a loop over a whole table. */
  private static List<String> run(Client client, Queries queries, Duration cap) {
    QueryTimer timer = new QueryTimer(client, new TimingPolicy(cap, 1));
    List<String> remarks = new ArrayList<>();
    client.execute("BEGIN");
    new Prewarmer(client).warmTables();
    // Before tracking starts, or each entry would have the text of its EXPLAIN.
    Map<String, String> planned = new LinkedHashMap<>(queries.byName());
    planned.values().removeIf(sql -> !isQuery(timer, sql));
    client.execute("SELECT pg_stat_statements_reset(); SET LOCAL pg_stat_statements.track = 'top'");
    for (Map.Entry<String, String> query : planned.entrySet()) {
      if (timer.time(query.getValue()).capped()) {
        client.execute("SET LOCAL enable_nestloop = off");
        remarks.add(
            query.getKey()
                + " ran past the cap, and "
                + (timer.time(query.getValue()).finished()
                    ? "was recorded with nested loops off"
                    : "is not recorded: it did not finish with nested loops off either"));
        client.execute("SET LOCAL enable_nestloop = DEFAULT");
      }
    }
    client.execute("ROLLBACK");
    return remarks;
  }

  /** What cannot be planned, such as a COMMIT, must not run. */
  private static boolean isQuery(QueryTimer timer, String sql) {
    try {
      timer.plan(sql);
      return true;
    } catch (AmazeException failure) {
      Client.reason(failure);
      return false;
    }
  }

  private static String contents(Client client) {
    return Digest.of(client.column(CONTENTS));
  }
}
