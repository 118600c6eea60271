package amaze.bench;

import amaze.spi.AmazeException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One run of the workload, as pg_stat_statements and a preloaded amaze record it.
 *
 * @param contents tells whether the server still holds it, which after a crash it does not
 * @param remarks what the report must say about it
 */
record Recording(String contents, List<String> remarks) {
  private static final String DATABASE =
      "(SELECT oid FROM pg_database WHERE datname = current_database())";

  /** It is kept, so that every budget and every build of amaze gets the same times. */
  static Recording kept(Target target, Queries queries, Store store, Path folder)
      throws IOException {
    JsonLinesStore<Recording> stored =
        new JsonLinesStore<>(folder.resolve("recordings.jsonl"), Recording.class);
    String key = Digest.of(store.adviceScope(), store.timingPolicy().cap());
    try (Client client = target.connect()) {
      Recording recording =
          stored.get(key).filter(each -> each.contents().equals(contents(client))).orElse(null);
      if (recording == null) {
        recording = of(client, queries, store.timingPolicy());
        stored.put(key, recording);
      }
      return recording;
    }
  }

  /** Runs each statement as often as it has calls. */
  static Recording of(Client client, Queries queries, TimingPolicy policy) {
    Log.say("Running the queries to record them");
    QueryTimer timer = new QueryTimer(client, policy, true);
    client.execute("BEGIN");
    new Prewarmer(client).warmTables();
    // Before tracking starts, or each entry would have the text of its EXPLAIN.
    Map<String, Queries.Query> planned = new LinkedHashMap<>(queries.byName());
    planned.values().removeIf(query -> !isQuery(timer, query.sql()));
    client.execute("ROLLBACK");
    client.execute("SELECT pg_stat_statements_reset(0, " + DATABASE + ", 0)");
    client.execute("SET pg_stat_statements.track = 'top'; SET amaze.sample_calls = on");
    List<String> remarks = new ArrayList<>();
    planned.forEach(
        (name, query) -> {
          // A canceled statement is not recorded, and the usual cause is a loop over a whole table.
          if (call(client, timer, query).capped()) {
            client.execute("SET enable_nestloop = off");
            remarks.add(
                name
                    + " ran past the cap, and "
                    + (call(client, timer, query).finished()
                        ? "was recorded with nested loops off"
                        : "did not finish with nested loops off either"));
            client.execute("RESET enable_nestloop");
          }
        });
    client.execute("SET pg_stat_statements.track = 'none'; SET amaze.sample_calls = off");
    if (queries.hasWrites()) {
      client.execute("VACUUM (INDEX_CLEANUP ON)");
    }
    return new Recording(contents(client), remarks);
  }

  /** Stops at the first call that does not finish. */
  private static Timed call(Client client, QueryTimer timer, Queries.Query query) {
    boolean writes = query.writes();
    Timed last;
    int calls = 0;
    do {
      // With a transaction of its own, a call can prune the dead rows of the one before it.
      client.execute("BEGIN");
      last = timer.once(query.sql(), writes);
      client.execute("ROLLBACK");
    } while (last.finished() && ++calls < query.calls());
    return last;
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
    return Digest.of(
        client.column(
            "SELECT string_agg(queryid || ' ' || total_exec_time, ' ' ORDER BY queryid)"
                + " FROM pg_stat_statements WHERE dbid = "
                + DATABASE));
  }
}
