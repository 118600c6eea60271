package amaze.bench;

import amaze.sql.Quoting;
import amaze.text.Resources;
import java.util.List;
import java.util.Optional;

/** Reads tables and indexes before they are timed, within a transaction that is rolled back. */
final class Prewarmer {
  private final Client client;
  private final Optional<String> prewarm;

  /** A plain scan of a large table fills only the system's cache, so pg_prewarm is better. */
  Prewarmer(Client client) {
    this.client = client;
    client.attempt("CREATE EXTENSION IF NOT EXISTS pg_prewarm");
    prewarm =
        client
            .column(
                "SELECT extnamespace::regnamespace || '.pg_prewarm' FROM pg_extension WHERE extname = 'pg_prewarm'")
            .stream()
            .findFirst();
  }

  static List<String> tables(Client client) {
    return client.column(Resources.sql(Prewarmer.class, "tables.sql"));
  }

  void warmTables() {
    for (String table : tables(client)) {
      if (!warm(table)) {
        client.attempt("SELECT count(*) FROM " + table);
      }
      client
          .column(
              "SELECT indexrelid::regclass FROM pg_index WHERE indislive AND indrelid = "
                  + Quoting.literal(table)
                  + "::regclass")
          .forEach(this::warm);
    }
  }

  /** Takes a name as SQL spells it, or an oid. */
  boolean warm(String relation) {
    return prewarm.isPresent()
        && client.attempt(
            "SELECT " + prewarm.get() + "(" + Quoting.literal(relation) + "::regclass)");
  }
}
