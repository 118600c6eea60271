package amaze.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import amaze.sql.Quoting;
import amaze.text.Resources;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Builds each index once, in a copy of the database that keeps it for later sets and runs. The
 * indexes that a set does not have are switched off in the catalog.
 */
final class KeepingBuilder implements Builder {
  /** Beyond so many times the tables' size, a run first drops the indexes that it does not need. */
  private static final int MOST_KEPT = 4;

  /** The relation is its name as SQL spells it. */
  private record Kept(String relation, Measurement.Built built) {}

  private final Client client;
  private final IndexCatalog catalog;
  private final boolean writes;
  private boolean counted;

  KeepingBuilder(
      Client client, boolean writes, long tableBytes, Collection<Set<IndexDefinition>> sets) {
    this.client = client;
    this.writes = writes;
    catalog = new IndexCatalog(client);
    Map<String, Kept> kept = kept();
    if (kept.values().stream().mapToLong(each -> each.built().bytes()).sum()
        > MOST_KEPT * tableBytes) {
      sets.forEach(set -> set.forEach(index -> kept.remove(name(index))));
      kept.values().forEach(unused -> client.execute("DROP INDEX " + unused.relation()));
    }
    client.execute("BEGIN");
  }

  @Override
  public Map<String, Measurement.Built> build(List<IndexDefinition> set) {
    client.execute("ROLLBACK");
    if (writes) {
      // While the last set is still on, so that its indexes lose their dead entries too.
      client.execute("VACUUM (INDEX_CLEANUP ON)");
    }
    Set<String> present = kept().keySet();
    set.stream().filter(index -> !present.contains(name(index))).forEach(this::create);

    client.execute("BEGIN");
    String names = set.stream().map(KeepingBuilder::name).collect(joining(",", "{", "}"));
    client.execute(
        Resources.sql(KeepingBuilder.class, "switch-indexes.sql")
            .replace(":names", Quoting.literal(names)));
    if (writes || !counted) {
      catalog.countRows();
      counted = true;
    }
    catalog.invalidateTables();
    client.execute("COMMIT; BEGIN");
    new Prewarmer(client).warmTables();

    Map<String, Kept> kept = kept();
    Map<String, Measurement.Built> built = new LinkedHashMap<>();
    set.forEach(index -> built.put(index.sql(), requireNonNull(kept.get(name(index))).built()));
    return built;
  }

  /** Its size goes into its comment, because the timed writes will make it grow. */
  private void create(IndexDefinition index) {
    client.execute("BEGIN");
    long bytes = IndexCatalog.sum(catalog.create(index.named(name(index)))).bytes();
    String relation = requireNonNull(kept().get(name(index))).relation();
    client.execute("COMMENT ON INDEX " + relation + " IS '" + bytes + "'; COMMIT");
  }

  private Map<String, Kept> kept() {
    Map<String, Kept> kept = new LinkedHashMap<>();
    for (List<String> row : client.rows(Resources.sql(KeepingBuilder.class, "kept-indexes.sql"))) {
      long bytes = row.get(2).isEmpty() ? 0 : Long.parseLong(row.get(2));
      kept.put(
          row.get(0), new Kept(row.get(1), new Measurement.Built(bytes, row.get(3).equals("t"))));
    }
    return kept;
  }

  private static String name(IndexDefinition index) {
    return "bench_" + Digest.of(index.sql());
  }
}
