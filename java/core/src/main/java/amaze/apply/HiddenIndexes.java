package amaze.apply;

import static java.util.stream.Collectors.joining;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.NormalisedText;
import amaze.sql.StatementLabel;
import amaze.text.Resources;
import amaze.workload.HiddenStatements;
import amaze.workload.Sampler;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The table amaze.hidings, whose rows hide indexes from the application where amaze is preloaded.
 * Each change is one statement, and cached plans follow it from its commit on. An index that is
 * unique is never hidden.
 */
public final class HiddenIndexes {
  /** As many as a backend keeps: MAX_RULES in hiding_rules.c. */
  private static final int MAX_ROWS = 1000;

  /**
   * One row of the view amaze.hidden_indexes.
   *
   * @param queryId none if the index is hidden from all statements
   * @param exposedBecause why it is not in effect, if it is not
   */
  public record Hiding(
      long buildId,
      String table,
      String index,
      OptionalLong queryId,
      String query,
      Instant since,
      String reason,
      Optional<String> exposedBecause) {

    /** As in "orders_placed_idx on public.orders from all statements". */
    public String summary(Session reader) {
      return index + " on " + table + " from " + statements(reader);
    }

    public String statements(Session reader) {
      return queryId.isEmpty() ? "all statements" : whom(query, reader);
    }
  }

  private final Session session;
  private final Database database;

  public HiddenIndexes(Session session) {
    this.session = session;
    this.database = session.database();
  }

  /**
   * The settings with which a superuser's own session departs from what the application sees.
   *
   * @param shown the OIDs of indexes to plan with, although they are hidden
   * @param hidden those to plan without, even if they are among the shown
   * @param queryId also hides the indexes that are hidden from this statement
   */
  public static Map<String, String> settings(
      Collection<Long> shown, Collection<Long> hidden, OptionalLong queryId) {
    return Map.of(
        "amaze.show_indexes",
        shown.stream().map(String::valueOf).collect(joining(",")),
        "amaze.hide_indexes",
        hidden.stream().map(String::valueOf).collect(joining(",")),
        HiddenStatements.SETTING,
        queryId.isPresent() ? Long.toString(queryId.getAsLong()) : "");
  }

  public boolean isAvailable() {
    return session.hasLibrary() && Sampler.isPreloaded(session) && mayChange();
  }

  /** Hides it from all statements. If this comes before the build, no plan ever has the index. */
  public void hide(Build build, String reason) {
    record(build, null, null, null, reason);
  }

  /** Ends {@link #hide}. It stays hidden from the statements that {@link #hideFrom} has named. */
  public void show(Build build) {
    show(List.of(build));
  }

  /** The same for several, which the application then meets at the same moment. */
  public void show(Collection<Build> builds) {
    change(
        "DELETE FROM amaze.hidings WHERE queryid IS NULL"
            + " AND build_id IN (SELECT json_array_elements_text(?::json)::bigint)",
        builds.stream().map(Build::id).toList());
  }

  /** Hides it from one statement, whose text is stored without its literals. */
  public void hideFrom(Build build, long queryId, long fingerprint, String query, String reason) {
    if (queryId == 0) {
      throw new IllegalArgumentException("0 is no query identifier");
    }
    record(build, queryId, fingerprint, NormalisedText.of(query).text(), reason);
  }

  public void showTo(Build build, long queryId) {
    change(
        "DELETE FROM amaze.hidings WHERE build_id = ?::bigint AND queryid = ?::bigint",
        build.id(),
        queryId);
  }

  /** Whether {@link #hide} holds for it. */
  public boolean isHidden(Build build) {
    return HiddenStatements.mayRead(session, "hidings")
        && database.exists(
            "SELECT FROM amaze.hidings WHERE build_id = ?::bigint AND queryid IS NULL", build.id());
  }

  /**
   * A sentence for each row that ends when amaze stops managing the index. It stays hidden from
   * single statements for as long as it has its comment.
   */
  List<String> endingWithHandOver(Build build) {
    String sql =
        "SELECT query, reason FROM amaze.hidings WHERE build_id = ?::bigint"
            + " AND (queryid IS NULL OR NOT ?::boolean) ORDER BY queryid";
    if (!HiddenStatements.mayRead(session, "hidings")) {
      return List.of();
    }
    boolean isKnown = all().stream().anyMatch(each -> each.buildId() == build.id());
    return database.query(sql, build.id(), isKnown).stream()
        .map(
            row ->
                row.optional("query").map(query -> whom(query, session)).orElse("every statement")
                    + " can use it. It was hidden, because "
                    + row.text("reason"))
        .toList();
  }

  private static String whom(String query, Session reader) {
    return reader.seesAllStatements() ? StatementLabel.named(query) : "a statement";
  }

  /** Oldest first. There are none where the extension is missing, or the view may not be read. */
  public List<Hiding> all() {
    String sql =
        "SELECT *, (extract(epoch FROM hidden_at) * 1000000)::bigint AS since"
            + " FROM amaze.hidden_indexes ORDER BY hidden_at, build_id, queryid";
    return HiddenStatements.mayRead(session, "hidden_indexes")
        ? database.query(sql).stream().map(HiddenIndexes::hiding).toList()
        : List.of();
  }

  /** A sentence for each index that statements can use, although it is to be hidden from them. */
  public List<String> exposed() {
    return all().stream()
        .flatMap(
            hiding ->
                hiding
                    .exposedBecause()
                    .map(
                        why ->
                            "amaze can no longer hide "
                                + hiding.summary(session)
                                + ", because "
                                + why)
                    .stream())
        .toList();
  }

  /**
   * Deletes the rows of indexes that are gone, and follows a table that has been renamed or
   * restored. The builds must agree with the catalog already.
   */
  public void reconcile() {
    change(Resources.sql(HiddenIndexes.class, "refresh-hidings.sql"));
  }

  private void record(
      Build build,
      @Nullable Long queryId,
      @Nullable Long fingerprint,
      @Nullable String query,
      String reason) {
    if (rows() >= MAX_ROWS) {
      throw new AmazeException(
          SqlState.LIMIT_EXCEEDED,
          "amaze cannot hide " + build.name() + ", because amaze.hidings has " + MAX_ROWS + " rows",
          "Revert some of the indexes in amaze.hidden_indexes.");
    }
    database.change(
        Resources.sql(HiddenIndexes.class, "hide.sql"),
        queryId,
        fingerprint,
        query,
        reason,
        build.id());
  }

  private long rows() {
    return database.row("SELECT count(*) AS rows FROM amaze.hidings").integer("rows");
  }

  private void change(String sql, Object... parameters) {
    if (mayChange()) {
      database.change(sql, parameters);
    }
  }

  private boolean mayChange() {
    return session.isSuperuser() && HiddenStatements.mayRead(session, "hidings");
  }

  private static OptionalLong queryId(Row row) {
    return row.optional("queryid").stream().mapToLong(Long::parseLong).findFirst();
  }

  private static Hiding hiding(Row row) {
    return new Hiding(
        row.integer("build_id"),
        row.text("table_name"),
        row.text("index_name"),
        queryId(row),
        row.optional("query").orElse(""),
        row.instant("since"),
        row.text("reason"),
        row.optional("exposed_because"));
  }
}
