package amaze.bench;

import amaze.spi.AmazeException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Times queries under the indexes that a session sees now. A stored plan is not timed again. */
final class SetTimer {
  /** Only a plan that takes less than this share of the cap is timed again to learn the noise. */
  private static final double LONGEST_REPEAT = 0.2;

  private final Store store;
  private final QueryTimer timer;
  private final Map<String, String> definitions;

  /** The reads that were timed here, by plan key, which is as good as random. */
  private final Map<String, Queries.Query> repeatable = new TreeMap<>();

  SetTimer(Store store, Client client, boolean mayWrite) {
    this.store = store;
    timer = new QueryTimer(client, store.timingPolicy(), mayWrite);
    definitions = new IndexCatalog(client).definitions();
  }

  /** Stores a measurement of each of the queries. */
  void measure(Advice advice, Map<String, Measurement.Built> built, List<Queries> all)
      throws IOException {
    Map<Queries.Query, Measurement.Query> results = new HashMap<>();
    List<Queries.Query> statements =
        all.stream().flatMap(queries -> queries.byName().values().stream()).toList();
    // The reads come first, so that they meet no dead rows.
    for (Queries.Query read : statements.stream().filter(each -> !timer.writes(each)).toList()) {
      results.put(read, measure(read));
    }
    repeat(advice.indexes().isEmpty() ? 3 : 1);
    for (Queries.Query write : statements.stream().filter(timer::writes).toList()) {
      results.put(write, measure(write));
    }
    for (Queries queries : all) {
      Map<String, Measurement.Query> named = new LinkedHashMap<>();
      queries.byName().forEach((name, query) -> named.put(name, results.get(query)));
      store.put(advice, queries, new Measurement(named, built, null));
    }
  }

  private Measurement.Query measure(Queries.Query query) throws IOException {
    double cap = timer.policy().capSeconds();
    JsonNode plan;
    try {
      plan = timer.plan(query.sql());
    } catch (AmazeException failure) {
      return new Measurement.Query(0, new Timed(cap, false, Client.reason(failure)), query.calls());
    }
    String shape = PlanShape.of(plan, definitions);
    if (timer.writes(query)) {
      // Its plan shows neither the indexes that it maintains nor those that its triggers use.
      Map<String, String> relevant = new HashMap<>(definitions);
      timer.indexesOfTables(query).ifPresent(relevant.keySet()::retainAll);
      shape += relevant.values().stream().sorted().toList();
    }
    String key = store.planKey(query.sql(), shape);
    // A failure may have been mended, as by a GRANT.
    Timed timed = store.plans().get(key).filter(known -> known.failure() == null).orElse(null);
    if (timed == null) {
      timed = timer.time(query);
      store.plans().put(key, timed);
      if (timed.seconds() < cap * LONGEST_REPEAT && !timer.writes(query)) {
        repeatable.put(key, query);
      }
    }
    return new Measurement.Query(
        plan.path("Plan").path("Total Cost").asDouble(), timed, query.calls());
  }

  private void repeat(int count) throws IOException {
    for (Map.Entry<String, Queries.Query> plan :
        repeatable.entrySet().stream().limit(count).toList()) {
      store.putRepeat(
          plan.getKey(),
          store.plans().get(plan.getKey()).orElseThrow().seconds(),
          timer.time(plan.getValue()).seconds());
    }
  }
}
