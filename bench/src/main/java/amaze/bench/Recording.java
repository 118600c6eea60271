package amaze.bench;

import amaze.spi.AmazeException;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One run of the workload, as pg_stat_statements and a preloaded amaze record it.
 *
 * @param contents tells whether the server still holds it, which after a crash it does not
 * @param remarks what the report must say about it
 */
record Recording(String contents, List<String> remarks) {
  private static final String DATABASE =
      "(SELECT oid FROM pg_database WHERE datname = current_database())";

  /** Statements of one query id share an entry, so they run in proportion, up to so many times. */
  private static final int MOST_RUNS = 20;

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

  /**
   * A million calls would take too long. So a statement runs once, and the database's view
   * pg_stat_statements is made to multiply its counters by its calls.
   */
  static Recording of(Client client, Queries queries, TimingPolicy policy) {
    Log.say("Running the queries to record them");
    QueryTimer timer = new QueryTimer(client, policy, true);
    client.execute("BEGIN");
    new Prewarmer(client).warmTables();
    // Before tracking starts, or each entry would have the text of its EXPLAIN.
    Map<String, Map<String, Queries.Query>> entries = byQueryId(timer, queries);
    client.execute("SELECT pg_stat_statements_reset(0, " + DATABASE + ", 0)");
    client.execute("SET LOCAL pg_stat_statements.track = 'top'; SET LOCAL amaze.sample_calls = on");
    List<String> remarks = new ArrayList<>();
    ObjectNode factors = Json.object();
    entries.forEach(
        (id, statements) -> {
          IntSummaryStatistics calls =
              statements.values().stream().mapToInt(Queries.Query::calls).summaryStatistics();
          int factor = Math.max(calls.getMin(), calls.getMax() / MOST_RUNS);
          factors.put(id, factor);
          statements.forEach(
              (name, query) ->
                  run(client, timer, query, Math.round((float) query.calls() / factor))
                      .ifPresent(remark -> remarks.add(name + " " + remark)));
        });
    client.execute("ROLLBACK");
    if (queries.hasWeights()) {
      client.execute(
          Resources.text(Recording.class, "multiply-counters.sql")
              .replace(":factors", Quoting.literal(factors.toString())));
    }
    if (queries.hasWrites()) {
      client.execute("VACUUM (INDEX_CLEANUP ON)");
    }
    return new Recording(contents(client), remarks);
  }

  /** A canceled statement is not recorded, and the usual cause is a loop over a whole table. */
  private static Optional<String> run(
      Client client, QueryTimer timer, Queries.Query query, int times) {
    if (!timer.once(query).capped()) {
      IntStream.range(1, times).forEach(any -> timer.once(query));
      return Optional.empty();
    }
    client.execute("SET LOCAL enable_nestloop = off");
    boolean finished = timer.once(query).finished();
    client.execute("SET LOCAL enable_nestloop = DEFAULT");
    return Optional.of(
        "ran past the cap, and "
            + (finished
                ? "was recorded with nested loops off"
                : "did not finish with nested loops off either"));
  }

  /** The statements by name. What cannot be planned, such as a COMMIT, is left out. */
  private static Map<String, Map<String, Queries.Query>> byQueryId(
      QueryTimer timer, Queries queries) {
    Map<String, Map<String, Queries.Query>> entries = new LinkedHashMap<>();
    for (Map.Entry<String, Queries.Query> query : queries.byName().entrySet()) {
      try {
        entries
            .computeIfAbsent(timer.queryId(query.getValue().sql()), any -> new LinkedHashMap<>())
            .put(query.getKey(), query.getValue());
      } catch (AmazeException failure) {
        Client.reason(failure);
      }
    }
    return entries;
  }

  private static String contents(Client client) {
    return Digest.of(
        client.column(
            "SELECT string_agg(queryid || ' ' || total_exec_time, ' ' ORDER BY queryid)"
                + " FROM pg_stat_statements WHERE dbid = "
                + DATABASE));
  }
}
