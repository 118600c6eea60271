package amaze.snapshot;

import amaze.db.Database;
import amaze.db.Row;
import amaze.spi.AmazeException;
import amaze.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The role that owns what a snapshot creates. It cannot log in, has no right outside the scratch
 * database, and runs untrusted SQL in a security-restricted operation: see prepare.sql.
 */
record OwnerRole(Database database, String name) {
  /** What became of one statement, and the search path after it. */
  record Outcome(Optional<AmazeException> failure, String searchPath) {}

  List<Outcome> run(List<String> statements, String searchPath) {
    List<Outcome> outcomes = new ArrayList<>();
    for (List<String> batch : SchemaLoader.batches(statements)) {
      database.change(
          "WITH old AS (DELETE FROM amaze_snapshot.statements), older AS (DELETE FROM amaze_snapshot.outcomes)"
              + " INSERT INTO amaze_snapshot.statements"
              + " SELECT number, sql, ? FROM json_array_elements_text(?::json) WITH ORDINALITY AS each (sql, number)",
          searchPath,
          Json.array(batch));
      database.command("REFRESH MATERIALIZED VIEW amaze_snapshot.runner");
      database
          .query(
              "SELECT DISTINCT ON (number) state, message, coalesce(o.search_path, '') AS path"
                  + " FROM amaze_snapshot.statements LEFT JOIN amaze_snapshot.outcomes o USING (number) ORDER BY number")
          .forEach(row -> outcomes.add(new Outcome(failure(row), row.text("path"))));
    }
    return outcomes;
  }

  private static Optional<AmazeException> failure(Row row) {
    return row.optional("state")
        .map(state -> AmazeException.ofStatement(state, row.optional("message").orElse(""), -1));
  }
}
