package amaze.bench;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Builds each index once, in a copy of the database that keeps it for later sets and runs. A set's
 * transaction drops the other kept indexes, and is rolled back.
 */
final class KeepingBuilder implements Builder {
  /** Beyond so many times the tables' size, a run starts by dropping the kept indexes. */
  private static final int MOST_KEPT = 6;

  private static final Pattern KEPT = Pattern.compile("(?s)(?:.*\\.)?(bench_[0-9a-f]{24})");

  private final Client client;
  private final IndexCatalog catalog;
  private final boolean writes;
  private boolean prepared;

  KeepingBuilder(
      Client client, boolean writes, long tableBytes, Collection<Set<IndexDefinition>> sets) {
    this.client = client;
    this.writes = writes;
    catalog = new IndexCatalog(client);
    long bytes = kept().values().stream().mapToLong(parts -> IndexCatalog.sum(parts).bytes()).sum();
    if (bytes > MOST_KEPT * tableBytes) {
      dropAllBut(sets.stream().flatMap(Set::stream).toList());
    }
    client.execute("BEGIN");
  }

  @Override
  public Map<String, Measurement.Built> build(List<IndexDefinition> set) {
    client.execute("ROLLBACK");
    if (writes) {
      // Every set starts without the dead rows that the last one's writes have left.
      client.execute("VACUUM (INDEX_CLEANUP ON)");
    }
    if (writes || !prepared) {
      client.execute("BEGIN");
      catalog.countRows();
      client.execute("COMMIT");
      prepared = true;
    }
    Set<String> present = kept().keySet();
    for (IndexDefinition index : set) {
      if (!present.contains(name(index))) {
        client.execute("BEGIN");
        catalog.create(index.named(name(index)));
        client.execute("COMMIT");
      }
    }
    client.execute("BEGIN");
    dropAllBut(set);
    new Prewarmer(client).warmTables();
    Map<String, List<IndexCatalog.Entry>> kept = kept();
    Map<String, Measurement.Built> built = new LinkedHashMap<>();
    set.forEach(
        index ->
            built.put(index.sql(), IndexCatalog.sum(kept.getOrDefault(name(index), List.of()))));
    return built;
  }

  private void dropAllBut(List<IndexDefinition> wanted) {
    Map<String, List<IndexCatalog.Entry>> others = kept();
    wanted.forEach(index -> others.remove(name(index)));
    others.values().forEach(parts -> client.execute("DROP INDEX " + parts.get(0).root()));
  }

  /** The parts of each kept index, by its name. */
  private Map<String, List<IndexCatalog.Entry>> kept() {
    Map<String, List<IndexCatalog.Entry>> kept = new LinkedHashMap<>();
    for (IndexCatalog.Entry entry : catalog.entries()) {
      Matcher name = KEPT.matcher(entry.root());
      if (name.matches()) {
        kept.computeIfAbsent(name.group(1), any -> new ArrayList<>()).add(entry);
      }
    }
    return kept;
  }

  private static String name(IndexDefinition index) {
    return "bench_" + Digest.of(index.sql());
  }
}
