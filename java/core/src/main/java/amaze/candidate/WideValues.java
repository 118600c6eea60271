package amaze.candidate;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.db.Actor;
import amaze.db.Session;
import amaze.host.AmazeException;
import amaze.index.Index;
import amaze.workload.Server;
import java.util.HashMap;
import java.util.Map;

/** Finds the columns on which a B-tree would fail to build, because some value is too wide. */
final class WideValues {
  /** A B-tree row may take a third of a page. This leaves room for a second key. */
  private static final double PAGE_SHARE = 0.3;

  /** A table with more pages is not searched to its end. */
  private static final int MOST_PAGES = 50_000;

  private final Server server;
  private final Map<Index, Boolean> known = new HashMap<>();

  WideValues(Server server) {
    this.server = server;
  }

  /** A value that wide is always stored apart, so a table with none of those needs no look. */
  boolean in(Table table, Column column) {
    return column.unbounded()
        && table.storage().toasted()
        && known.computeIfAbsent(Index.on(table, column), any -> search(table, column));
  }

  private boolean search(Table table, Column column) {
    Session session = server.session();
    double percent = Math.min(100, 100.0 * MOST_PAGES / Math.max(1, table.storage().pages()));
    String query =
        "SELECT EXISTS (SELECT FROM "
            + table.sql()
            + " TABLESAMPLE SYSTEM ("
            + percent
            + ") REPEATABLE (0)"
            + (" WHERE pg_column_size("
                + column.sql()
                + ") > "
                + (int) (session.blockSize() * PAGE_SHARE))
            + ")::text";
    try {
      return server.sandbox().text(Actor.of(session.caller().role()), query).equals("true");
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return false;
    }
  }
}
