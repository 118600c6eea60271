package amaze.bench;

import amaze.spi.AmazeException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The second stage: builds each set that has no measurement, and times each plan that has no time.
 */
final class Timing {
  /** After each set, so many of its plans are timed again to learn the noise. */
  private static final int REPEATS_PER_SET = 2;

  private static final int REPEATS_WITHOUT_INDEXES = 5;

  private final Store store;
  private final List<Queries> folders;
  private final Builder builder;
  private final QueryTimer timer;

  /** The queries of the present set that finished, by plan key, which is as good as random. */
  private final Map<String, String> finished = new TreeMap<>();

  private Timing(Store store, List<Queries> folders, Builder builder, QueryTimer timer) {
    this.store = store;
    this.folders = folders;
    this.builder = builder;
    this.timer = timer;
  }

  /** Whether every set could be built. */
  static boolean run(
      Target target, Store store, List<Queries> folders, List<Advice> advice, Flags flags)
      throws IOException {
    Map<Set<IndexDefinition>, String> due = new LinkedHashMap<>();
    due.put(Set.of(), "no new indexes");
    advice.forEach(
        each ->
            due.merge(
                each.set(),
                each.advisor() + " at " + each.budget(),
                (one, other) -> one + ", " + other));
    due.keySet()
        .removeIf(
            set ->
                folders.stream()
                    .allMatch(
                        queries ->
                            store
                                .measurement(set, queries)
                                .filter(known -> known.failure() == null)
                                .isPresent()));
    if (due.isEmpty()) {
      return true;
    }
    Log.say(
        "Indexes are built in a transaction that is rolled back. Until then it BLOCKS WRITES to their tables, so use a clone.");
    boolean complete = true;
    try (Client client = target.connect()) {
      Timing timing =
          new Timing(
              store,
              folders,
              new Builder(client, flags.buildMemory),
              new QueryTimer(client, flags.timingPolicy()));
      int number = 0;
      for (List<IndexDefinition> set : Builder.order(due.keySet())) {
        Log.say("Timing set %d of %d: %s", ++number, due.size(), due.get(Set.copyOf(set)));
        complete &= timing.measure(set);
      }
      client.execute("ROLLBACK");
    }
    return complete;
  }

  private boolean measure(List<IndexDefinition> set) throws IOException {
    Map<String, Measurement.Built> built;
    try {
      built = builder.build(set);
    } catch (AmazeException failure) {
      String reason = Client.reason(failure);
      Log.say("It cannot be built: %s", reason);
      store.put(Set.copyOf(set), folders.get(0), new Measurement(Map.of(), Map.of(), reason));
      return false;
    }
    Map<String, String> definitions = builder.definitions();
    finished.clear();
    for (Queries queries : folders) {
      Map<String, Measurement.Query> results = new LinkedHashMap<>();
      for (Map.Entry<String, String> query : queries.byName().entrySet()) {
        Measurement.Query result = measure(query.getValue(), definitions);
        results.put(query.getKey(), result);
        if (set.isEmpty() && result.timed().failure() != null) {
          Log.say("Skipped %s: %s", query.getKey(), result.timed().failure());
        }
      }
      store.put(Set.copyOf(set), queries, new Measurement(results, built, null));
    }
    repeat(set.isEmpty() ? REPEATS_WITHOUT_INDEXES : REPEATS_PER_SET);
    return true;
  }

  private Measurement.Query measure(String sql, Map<String, String> definitions)
      throws IOException {
    JsonNode plan;
    try {
      plan = timer.plan(sql);
    } catch (AmazeException failure) {
      return new Measurement.Query(
          0, new Timed(timer.timingPolicy().capSeconds(), false, Client.reason(failure)));
    }
    String key = store.planKey(sql, PlanShape.of(plan, definitions));
    // A failure may have been mended, as by a GRANT.
    Timed timed = store.plans().get(key).filter(known -> known.failure() == null).orElse(null);
    if (timed == null) {
      timed = timer.time(sql);
      store.plans().put(key, timed);
    }
    if (timed.finished()) {
      finished.put(key, sql);
    }
    return new Measurement.Query(plan.path("Plan").path("Total Cost").asDouble(), timed);
  }

  private void repeat(int count) throws IOException {
    for (Map.Entry<String, String> plan :
        finished.entrySet().stream()
            .filter(each -> !store.isRepeated(each.getKey()))
            .limit(count)
            .toList()) {
      store.putRepeat(
          plan.getKey(),
          store.plans().get(plan.getKey()).orElseThrow().seconds(),
          timer.time(plan.getValue()).seconds());
    }
  }
}
