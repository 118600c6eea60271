package amaze.bench;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A copy of the database on which the workload has run while amaze was preloaded. */
record PreloadedDatabase(Target target, List<String> remarks) {
  /** It restarts the server, and its samples last until the next restart. */
  static PreloadedDatabase start(Databases databases, Queries queries, TimingPolicy policy) {
    databases.cluster().orElseThrow().preloadAmaze(true);
    Target target = databases.scratch();
    try (Client client = target.connect()) {
      client.execute("CREATE EXTENSION amaze CASCADE");
      // amaze_apply analyzes a table for an expression index, which would change other plans too.
      new IndexCatalog(client).freezeStatistics();
      return new PreloadedDatabase(target, Recording.of(client, queries, policy).remarks());
    }
  }

  /**
   * Applies a run with its trials, times the queries as an application meets them, and reverts it.
   *
   * @return the advice with the indexes that were left standing
   */
  Advice apply(Advice advice, long run, Flags flags, Store store, Workload workload)
      throws IOException {
    try (Client client = target.connect()) {
      IndexCatalog catalog = new IndexCatalog(client);
      List<String> before = catalog.entries().stream().map(IndexCatalog.Entry::oid).toList();
      long start = System.nanoTime();
      List<String> remarks = new ArrayList<>();
      try {
        client.execute(
            "CALL amaze_apply(" + run + ", " + Quoting.literal(flags.applyOptions) + ")");
      } catch (AmazeException failure) {
        // Only some indexes were not built. The others stand, as they would for a user.
        if (!failure.is("55A01")) {
          throw failure;
        }
        remarks.add("at " + advice.budget() + " amaze_apply said: " + failure.message());
      }
      double seconds = (System.nanoTime() - start) / 1e9;

      Map<String, Measurement.Built> built = new LinkedHashMap<>();
      List<Advice.Item> standing = new ArrayList<>();
      catalog.entries().stream()
          .filter(entry -> !before.contains(entry.oid()))
          .collect(groupingBy(IndexCatalog.Entry::root, LinkedHashMap::new, toList()))
          .forEach(
              (root, parts) -> {
                Advice.Item item = item(client, root);
                standing.add(item);
                built.put(item.ddl(), IndexCatalog.sum(parts));
              });
      for (String index :
          client.column("SELECT DISTINCT index_name FROM amaze.hidden_indexes ORDER BY 1")) {
        remarks.add("at " + advice.budget() + " " + index + " is hidden from some statement");
      }
      Advice applied = advice.applied(standing, seconds, remarks);
      client.execute("BEGIN");
      catalog.countRows();
      client.execute("COMMIT; BEGIN");
      new Prewarmer(client).warmTables();
      new SetTimer(store, client, true).measure(applied, built, workload.timed());
      client.execute("ROLLBACK");

      client.execute("CALL amaze_revert(" + run + ")");
      if (catalog.entries().stream().anyMatch(entry -> !before.contains(entry.oid()))) {
        throw new AmazeException(
            SqlState.INTERNAL,
            "amaze_revert left an index of " + advice.label() + " behind",
            "The next budget would start with it, so the benchmark stops here.");
      }
      // The next budget must not learn from this one's trials. The samples stay.
      client.execute("DROP EXTENSION amaze CASCADE; CREATE EXTENSION amaze");
      if (workload.hasWrites()) {
        client.execute("VACUUM (INDEX_CLEANUP ON)");
      }
      return applied;
    }
  }

  /** Its promise is the proved saving, or the predicted one if it was not tried. */
  private static Advice.Item item(Client client, String index) {
    List<String> row =
        client
            .rows(
                "SELECT pg_get_indexdef(oid), coalesce(proved_pct, predicted_pct, 0)"
                    + " FROM pg_class LEFT JOIN amaze.indexes ON index_name = relname WHERE oid = "
                    + Quoting.literal(index)
                    + "::regclass")
            .get(0);
    return new Advice.Item(IndexDefinition.of(row.get(0)).sql(), null, Double.valueOf(row.get(1)));
  }
}
