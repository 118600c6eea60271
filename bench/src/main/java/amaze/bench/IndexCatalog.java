package amaze.bench;

import amaze.sql.Quoting;
import amaze.text.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads and builds the indexes of a session's database, within its transaction. */
record IndexCatalog(Client client) {
  /**
   * An index of the catalog. A partitioned one is there once for each partition.
   *
   * @param root the index or its partitioned ancestor, as SQL spells it
   */
  record Entry(
      String oid,
      String name,
      String definition,
      long bytes,
      boolean btree,
      boolean usable,
      String root) {}

  /** The parts of one index together. */
  static Measurement.Built sum(List<Entry> entries) {
    return new Measurement.Built(
        entries.stream().mapToLong(Entry::bytes).sum(), entries.stream().allMatch(Entry::btree));
  }

  List<Entry> entries() {
    return client.rows(Resources.sql(IndexCatalog.class, "indexes.sql")).stream()
        .map(
            row ->
                new Entry(
                    row.get(0),
                    row.get(1),
                    row.get(2),
                    Long.parseLong(row.get(3)),
                    row.get(4).equals("btree"),
                    row.get(5).equals("t"),
                    row.get(6)))
        .toList();
  }

  /** By index name. A plan gives no schema, so one name may stand for several. */
  Map<String, String> definitions() {
    Map<String, String> definitions = new HashMap<>();
    for (Entry entry : entries()) {
      definitions.merge(entry.name(), entry.definition(), (one, other) -> one + "; " + other);
    }
    return definitions;
  }

  List<Entry> create(String ddl) {
    List<String> before = entries().stream().map(Entry::oid).toList();
    client.execute(ddl);
    List<Entry> made = entries().stream().filter(entry -> !before.contains(entry.oid())).toList();
    made.forEach(entry -> analyzeExpressions(entry.oid()));
    return made;
  }

  /** Any build makes its table's row count exact. This does so for all, so that sets compare. */
  void countRows() {
    for (String table : Prewarmer.tables(client)) {
      if (shield(table)) {
        count(table);
      }
    }
  }

  /** Makes sessions read each table's list of indexes again, as any ALTER TABLE does. */
  void invalidateTables() {
    Prewarmer.tables(client).forEach(this::shield);
  }

  /** From now on, ANALYZE draws statistics only for the expressions of new indexes. */
  void freezeStatistics() {
    Prewarmer.tables(client).forEach(table -> freeze(table, "0"));
  }

  /** An expression has no statistics before an ANALYZE, which would also draw all others afresh. */
  private void analyzeExpressions(String oid) {
    for (String table :
        client.column(
            "SELECT indrelid::regclass FROM pg_index WHERE indexprs IS NOT NULL AND indexrelid = "
                + oid)) {
      shield(table);
      freeze(table, oid);
      client.execute("ANALYZE " + table);
      count(table);
    }
  }

  private void freeze(String table, String exceptIndex) {
    client
        .column(
            Resources.sql(IndexCatalog.class, "freeze-statistics.sql")
                .replace(":index", exceptIndex)
                .replace(":table", Quoting.literal(table)))
        .forEach(client::execute);
  }

  /**
   * CREATE INDEX and ANALYZE overwrite a table's row count in place, which no rollback undoes. This
   * gives them a new version of the catalog's row to write on.
   */
  private boolean shield(String table) {
    return client.attempt("ALTER TABLE " + table + " SET (log_autovacuum_min_duration = -1)");
  }

  private void count(String table) {
    client.undone(() -> client.attempt("CREATE INDEX ON " + table + " ((1)) WHERE false"));
  }
}
