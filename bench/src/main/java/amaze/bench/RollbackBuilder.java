package amaze.bench;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds in a transaction that is never committed, for a user's database. Each index has a
 * savepoint, so a set keeps the first indexes of the one before it where they are the same.
 */
final class RollbackBuilder implements Builder {
  private record Layer(IndexDefinition index, Measurement.Built built) {}

  private final Client client;
  private final IndexCatalog catalog;
  private final Prewarmer prewarmer;
  private final List<Layer> layers = new ArrayList<>();

  RollbackBuilder(Client client) {
    Log.say(
        "Indexes are built in a transaction that is rolled back. Until then it BLOCKS WRITES to their tables, so use a clone.");
    this.client = client;
    catalog = new IndexCatalog(client);
    client.execute("BEGIN ISOLATION LEVEL READ COMMITTED");
    catalog.countRows();
    prewarmer = new Prewarmer(client);
    prewarmer.warmTables();
    client.execute("SAVEPOINT layer_0");
  }

  @Override
  public Map<String, Measurement.Built> build(List<IndexDefinition> set) {
    int kept = 0;
    while (kept < Math.min(set.size(), layers.size())
        && layers.get(kept).index().equals(set.get(kept))) {
      kept++;
    }
    layers.subList(kept, layers.size()).clear();
    client.execute("ROLLBACK TO layer_" + kept);
    set.subList(kept, set.size()).forEach(this::add);

    Map<String, Measurement.Built> built = new LinkedHashMap<>();
    layers.forEach(layer -> built.put(layer.index().sql(), layer.built()));
    return built;
  }

  private void add(IndexDefinition index) {
    List<IndexCatalog.Entry> made = catalog.create(index.sql());
    for (IndexCatalog.Entry entry : made) {
      if (!entry.usable()) {
        throw new AmazeException(
            SqlState.NOT_SUPPORTED,
            "rows were updated so recently that this transaction cannot use its own index on "
                + entry.definition()
                + ". End older transactions, and VACUUM the table",
            null);
      }
      prewarmer.warm(entry.oid());
    }
    layers.add(new Layer(index, IndexCatalog.sum(made)));
    client.execute("SAVEPOINT layer_" + layers.size());
  }
}
