package amaze.candidate;

import amaze.catalog.Table;
import amaze.index.Index;
import amaze.spi.EventListener;
import amaze.text.Phrases;
import amaze.whatif.simulated.PredicateSelectivity;
import amaze.workload.PlannedStatement;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Tells the user of the indexes that could help, but that cannot be advised. */
final class CandidateNotices {
  /** Why not. Each message takes the keys in question. */
  enum Obstacle {
    WIDE_VALUE(
        "no B-tree can be built on %s, because some values are too wide",
        "A hash index takes values of any width, and serves equality."),
    FAILING_EXPRESSION(
        "no index can be built on %s, because it fails on some rows",
        "Mend those rows, or write a partial index that leaves them out."),
    SEARCH_PATH(
        "no index is advised on %s, because its function needs the application's search_path, which autovacuum and pg_restore do not have",
        "Run ALTER FUNCTION ... SET search_path, or give each name in the function's body its schema. Then ask again."),
    UNKNOWN_CONSTANTS(
        "an expression index might serve a search of %s, but neither the statement nor the data tells the expression's constants",
        "Pass that statement with its real values, as one of the queries or in a server log."),
    NO_TRIGRAMS(
        "a trigram index would serve any pattern on %s, but pg_trgm is not installed",
        "Run CREATE EXTENSION pg_trgm, then ask again.");

    private final String message;
    private final String hint;

    Obstacle(String message, String hint) {
      this.message = message;
      this.hint = hint;
    }
  }

  private static final int SMALL_TABLE_PAGES = 100;

  private final Map<Obstacle, Set<String>> found = new EnumMap<>(Obstacle.class);

  void add(Obstacle obstacle, String key) {
    found.computeIfAbsent(obstacle, any -> new TreeSet<>()).add(key);
  }

  /** Notes what the rules lack for a large table that a statement scans whole. */
  void inspect(TableAccessContext context) {
    Table table = context.table();
    PlannedStatement statement = context.statement();
    if (!statement.traits().scannedWhole().contains(table)
        || table.storage().pages() <= SMALL_TABLE_PAGES) {
      return;
    }
    statement.predicates().stream()
        .filter(
            each -> each.table().equals(table) && PredicateSelectivity.isErased(statement, each))
        .filter(each -> each.operator().equals("=") || each.needsOperatorClass())
        .flatMap(each -> Index.btree(table, List.of(each.key())).dependencies().stream())
        .forEach(column -> add(Obstacle.UNKNOWN_CONSTANTS, table + "." + column));
    GinGistRule.wantingTrigrams(context)
        .forEach(key -> add(Obstacle.NO_TRIGRAMS, table + " (" + key.sql() + ")"));
  }

  void report(EventListener events) {
    found.forEach(
        (obstacle, keys) ->
            events.notice(obstacle.message.formatted(Phrases.some(keys, 5)), obstacle.hint));
  }
}
