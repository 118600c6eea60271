package amaze.bench;

import static java.util.stream.Collectors.joining;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Resources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Builds one set of indexes after another in a transaction that is never committed. Each index has
 * a savepoint, so a set keeps the first indexes of the one before it where they are the same.
 */
final class Builder {
  /** An index of the catalog. A partitioned one is there once for each partition. */
  private record Entry(
      String oid, String name, String definition, long bytes, boolean btree, boolean usable) {}

  private record Layer(IndexDefinition index, List<Entry> entries) {}

  private final Client client;
  private final Prewarmer prewarmer;
  private final List<Layer> layers = new ArrayList<>();

  Builder(Client client, String memory) {
    this.client = client;
    client.execute(
        "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL maintenance_work_mem = "
            + Quoting.literal(memory));
    for (String table : Prewarmer.tables(client)) {
      if (shield(table)) {
        count(table);
      }
    }
    prewarmer = new Prewarmer(client);
    prewarmer.warmTables();
    client.execute("SAVEPOINT layer_0");
  }

  /** Each set with the commonest indexes first, and sets that start alike next to each other. */
  static List<List<IndexDefinition>> order(Collection<Set<IndexDefinition>> sets) {
    Map<IndexDefinition, Integer> uses = new HashMap<>();
    sets.forEach(set -> set.forEach(index -> uses.merge(index, 1, Integer::sum)));
    Comparator<IndexDefinition> commonFirst =
        Comparator.<IndexDefinition>comparingInt(index -> -uses.getOrDefault(index, 0))
            .thenComparing(IndexDefinition::sql);
    return sets.stream()
        .map(set -> set.stream().sorted(commonFirst).toList())
        .sorted(
            Comparator.comparing(
                set -> set.stream().map(IndexDefinition::sql).collect(joining("\n"))))
        .toList();
  }

  /** After a failure, the next set can still be built. */
  Map<String, Measurement.Built> build(List<IndexDefinition> set) {
    int kept = 0;
    while (kept < Math.min(set.size(), layers.size())
        && layers.get(kept).index().equals(set.get(kept))) {
      kept++;
    }
    layers.subList(kept, layers.size()).clear();
    client.execute("ROLLBACK TO layer_" + kept);
    set.subList(kept, set.size()).forEach(this::add);

    Map<String, Measurement.Built> built = new LinkedHashMap<>();
    for (Layer layer : layers) {
      built.put(
          layer.index().sql(),
          new Measurement.Built(
              layer.entries().stream().mapToLong(Entry::bytes).sum(),
              layer.entries().stream().allMatch(Entry::btree)));
    }
    return built;
  }

  /** By index name. A plan gives no schema, so one name may stand for several. */
  Map<String, String> definitions() {
    Map<String, String> definitions = new HashMap<>();
    entries()
        .forEach(
            entry ->
                definitions.merge(
                    entry.name(), entry.definition(), (one, other) -> one + "; " + other));
    return definitions;
  }

  private void add(IndexDefinition index) {
    List<String> before = entries().stream().map(Entry::oid).toList();
    client.execute(index.sql());
    List<Entry> made = entries().stream().filter(entry -> !before.contains(entry.oid())).toList();
    for (Entry entry : made) {
      if (!entry.usable()) {
        throw new AmazeException(
            SqlState.NOT_SUPPORTED,
            "rows were updated so recently that this transaction cannot use its own index on "
                + entry.definition()
                + ". End older transactions, and VACUUM the table",
            null);
      }
      analyzeExpressions(entry.oid());
      prewarmer.warm(entry.oid());
    }
    layers.add(new Layer(index, made));
    client.execute("SAVEPOINT layer_" + layers.size());
  }

  /**
   * An expression has no statistics before an ANALYZE, which would also draw all others afresh. It
   * passes over those whose target is 0.
   */
  private void analyzeExpressions(String oid) {
    for (String table :
        client.column(
            "SELECT indrelid::regclass FROM pg_index WHERE indexprs IS NOT NULL AND indexrelid = "
                + oid)) {
      shield(table);
      client
          .column(Resources.sql(Builder.class, "freeze-statistics.sql").replace(":index", oid))
          .forEach(client::execute);
      client.execute("ANALYZE " + table);
      count(table);
    }
  }

  /**
   * CREATE INDEX and ANALYZE overwrite a table's row count in place, which no rollback undoes. This
   * gives them a new version of the catalog's row to write on.
   */
  private boolean shield(String table) {
    return client.attempt("ALTER TABLE " + table + " SET (log_autovacuum_min_duration = -1)");
  }

  /** Any build makes the row count exact. This one does so for the sets that have none there. */
  private void count(String table) {
    client.undone(() -> client.attempt("CREATE INDEX ON " + table + " ((1)) WHERE false"));
  }

  private List<Entry> entries() {
    return client.rows(Resources.sql(Builder.class, "indexes.sql")).stream()
        .map(
            row ->
                new Entry(
                    row.get(0),
                    row.get(1),
                    row.get(2),
                    Long.parseLong(row.get(3)),
                    row.get(4).equals("btree"),
                    row.get(5).equals("t")))
        .toList();
  }
}
