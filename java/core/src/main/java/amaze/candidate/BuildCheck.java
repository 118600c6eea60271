package amaze.candidate;

import amaze.candidate.CandidateNotices.Obstacle;
import amaze.catalog.BlockSample;
import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.db.ExecutionRole;
import amaze.db.Session;
import amaze.index.Index;
import amaze.index.Key;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.whatif.simulated.PredicateSelectivity;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks for a row on which the build of an index would fail. */
public final class BuildCheck {
  /** A B-tree row may take a third of a page. This leaves room for a second key. */
  public static final double PAGE_SHARE = 0.3;

  /** A table with more pages is not searched to its end. */
  private static final int MOST_PAGES = 50_000;

  private final DatabaseContext server;
  private final PredicateSelectivity selectivity;
  private final Map<List<Object>, Optional<Obstacle>> known = new HashMap<>();

  public BuildCheck(DatabaseContext server, PredicateSelectivity selectivity) {
    this.server = server;
    this.selectivity = selectivity;
  }

  public boolean passes(Index index) {
    return index.stored().allMatch(key -> obstacle(index, key).isEmpty());
  }

  /**
   * A value that is too wide is always stored apart, so a table with none of those needs no look.
   */
  Optional<Obstacle> obstacle(Index index, Key key) {
    Table table = index.table();
    boolean mayBeWide =
        index.isBtree()
            && table.storage().toasted()
            && key.column().map(Column::unbounded).orElse(true);
    if (!mayBeWide && !server.hazards().canFail(table, key)) {
      return Optional.empty();
    }
    Optional<Obstacle> found = search(table, key, key.sql());
    // A partial index holds only the values of its own rows.
    if (found.equals(Optional.of(Obstacle.WIDE_VALUE)) && index.predicate().isPresent()) {
      found =
          search(
              table, key, "CASE WHEN %s THEN %s END".formatted(index.predicate().get(), key.sql()));
    }
    return found.filter(obstacle -> mayBeWide || obstacle != Obstacle.WIDE_VALUE);
  }

  /** The most bytes that a value takes. It throws where the value fails on some row. */
  public static int widest(DatabaseContext server, String role, Table table, String value) {
    double fraction = Math.min(1, MOST_PAGES / Math.max(1.0, (double) table.storage().pages()));
    String query =
        "SELECT coalesce(max(pg_column_size("
            + value
            + ")), 0) FROM "
            + BlockSample.sample(table, fraction, 0);

    return Integer.parseInt(server.sandbox().text(ExecutionRole.of(role), query));
  }

  private Optional<Obstacle> search(Table table, Key key, String value) {
    return known.computeIfAbsent(
        List.of(table, value),
        any ->
            server
                .session()
                .samples()
                .answer(
                    "obstacle to " + value + " in " + table.sql(),
                    () ->
                        searchAnew(table, key, value).map(found -> TextNode.valueOf(found.name())))
                .flatMap(
                    name ->
                        Stream.of(Obstacle.values())
                            .filter(each -> each.name().equals(name.asText()))
                            .findFirst()));
  }

  private Optional<Obstacle> searchAnew(Table table, Key key, String value) {
    Session session = server.session();
    String role = key.column().isPresent() ? session.caller().role() : selectivity.role(table, key);
    try {
      int widest = widest(server, role, table, value);
      return Optional.of(Obstacle.WIDE_VALUE)
          .filter(any -> widest > session.blockSize() * PAGE_SHARE);
    } catch (AmazeException failure) {
      if (failure.is(
          SqlState.UNDEFINED_FUNCTION, SqlState.UNDEFINED_OBJECT, SqlState.UNDEFINED_TABLE)) {
        // No row is at fault: a function's body names something without its schema.
        return Optional.of(Obstacle.SEARCH_PATH);
      }
      // Rights, locks and time say nothing about the rows.
      boolean unrelated =
          failure
              .throwIfFatal()
              .is(SqlState.NO_PRIVILEGE, SqlState.LOCK_NOT_AVAILABLE, SqlState.LIMIT_EXCEEDED);
      return Optional.of(Obstacle.FAILING_EXPRESSION).filter(any -> !unrelated);
    }
  }
}
