package amaze.diagnose;

import amaze.catalog.Bytes;
import amaze.db.Database;
import amaze.db.Session;
import amaze.history.History;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.spi.AmazeException;
import amaze.text.Json;
import amaze.text.Resources;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What has kept a run from choosing or building an index.
 *
 * @param run how a sentence names the run
 * @param room what it has left of its budget, if it has one
 * @param chosen whether it has chosen an index
 * @param held whether an index waits for approval
 */
public record IndexObstacles(
    String run, Optional<Bytes> room, Predicate<Index> chosen, Predicate<Index> held) {
  private static final IndexObstacles NONE =
      new IndexObstacles("", Optional.empty(), any -> false, any -> false);

  /** Those of the caller's latest run with a budget, and the indexes in amaze.held. */
  public static IndexObstacles ofHistory(Session session) {
    return History.ifUsable(session, history -> read(session, history)).orElse(NONE);
  }

  private static IndexObstacles read(Session session, History history) {
    Database database = session.database();
    String role = session.caller().role();
    List<String> held =
        !history.isCurrent()
            ? List.of()
            : database
                .query(
                    "SELECT h.ddl, r.role_name FROM amaze.held h JOIN amaze.runs r USING (run_id) WHERE NOT h.built")
                .stream()
                .filter(row -> session.actsFor(row.text("role_name")))
                .map(row -> row.text("ddl"))
                .toList();
    return database
        .first(Resources.sql(IndexObstacles.class, "latest-budget.sql"), role)
        .map(
            row ->
                new IndexObstacles(
                    "run " + row.text("run_id"),
                    Optional.of(new Bytes(row.integer("room"))),
                    among(Json.texts(row.json("chosen"))),
                    among(held)))
        .orElseGet(() -> new IndexObstacles("", Optional.empty(), any -> false, among(held)));
  }

  /** Another search may end with another variant of an index, so the first key decides. */
  private static Predicate<Index> among(List<String> statements) {
    return index ->
        statements.stream()
            .filter(ddl -> ddl.contains(" ON " + index.table().sql() + " "))
            .flatMap(
                ddl ->
                    AmazeException.attempt(
                        () -> CreateIndex.parse(ddl, any -> index.table()).index())
                        .stream())
            .anyMatch(
                other ->
                    other.method().equals(index.method())
                        && other.keys().get(0).searchesLike(index.keys().get(0)));
  }
}
