package amaze.candidate;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.db.Actor;
import amaze.db.Session;
import amaze.host.AmazeException;
import amaze.index.Key;
import amaze.whatif.model.Evidence;
import amaze.workload.Server;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the keys on which a B-tree would fail to build, because some value is too wide. */
final class WideValues {
  /** A B-tree row may take a third of a page. This leaves room for a second key. */
  private static final double PAGE_SHARE = 0.3;

  /** A table with more pages is not searched to its end. */
  private static final int MOST_PAGES = 50_000;

  private final Server server;
  private final Evidence evidence;
  private final Map<List<Object>, Boolean> known = new HashMap<>();

  WideValues(Server server, Evidence evidence) {
    this.server = server;
    this.evidence = evidence;
  }

  /** A value that wide is always stored apart, so a table with none of those needs no look. */
  boolean in(Table table, Key key) {
    return key.column().map(Column::unbounded).orElse(true)
        && table.storage().toasted()
        && known.computeIfAbsent(List.of(table, key.sql()), any -> search(table, key));
  }

  private boolean search(Table table, Key key) {
    Session session = server.session();
    double percent = Math.min(100, 100.0 * MOST_PAGES / Math.max(1, table.storage().pages()));
    String query =
        ("SELECT EXISTS (SELECT FROM "
                + table.sql()
                + " TABLESAMPLE SYSTEM ("
                + percent
                + ") REPEATABLE (0)")
            + (" WHERE pg_column_size("
                + key.sql()
                + ") > "
                + (int) (session.blockSize() * PAGE_SHARE))
            + ")::text";
    String role = key.column().isPresent() ? session.caller().role() : evidence.role(table, key);
    try {
      return server.sandbox().text(Actor.of(role), query).equals("true");
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return false;
    }
  }
}
