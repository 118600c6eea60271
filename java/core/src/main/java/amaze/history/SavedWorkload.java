package amaze.history;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.sql.Quoting;
import amaze.workload.JsonStatementSource;
import amaze.workload.ListLengths;
import amaze.workload.Statement;
import amaze.workload.TextBatches;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What saved workloads hold, as far as the caller may see it now.
 *
 * @param statements those that took most time first
 * @param hidden the role of each statement that the caller may not read
 * @param orphaned the role of each statement whose role does not exist. Planning it as any other
 *     would run its text with that role's rights
 */
public record SavedWorkload(
    List<Statement> statements, List<String> hidden, List<String> orphaned) {
  static SavedWorkload read(Session session, List<ObjectNode> summaries) {
    String caller = session.caller().role();
    boolean readsAll = session.hasRightsOf(caller, "pg_read_all_stats");
    ListLengths lengths = new ListLengths();
    Map<List<String>, SavedStatement> merged = new LinkedHashMap<>();
    for (ObjectNode summary : summaries) {
      String owner = summary.path("owner").asText();
      forEachBatch(
          session.database(),
          owner,
          summary.path("workload").asText(),
          batch -> {
            for (SavedStatement saved : batch) {
              // A file can name any role, so its statements get no more rights than who saved them
              // has.
              String claimed = saved.role();
              boolean trusted =
                  saved.isRecorded()
                      || (session.exists(claimed) && session.hasRightsOf(owner, claimed));
              SavedStatement statement = (trusted ? saved : saved.as(owner)).forPlanning(lengths);
              merged.merge(
                  List.of(statement.digest(), statement.role()), statement, SavedStatement::plus);
            }
          });
    }

    List<Statement> statements = new ArrayList<>();
    List<String> hidden = new ArrayList<>();
    List<String> orphaned = new ArrayList<>();
    List<ObjectNode> entries = merged.values().stream().map(SavedStatement::row).toList();
    for (ObjectNode entry : ListLengths.merge(entries, entries)) {
      String role = entry.path("role").asText();
      if (!session.exists(role)) {
        orphaned.add(role);
      } else if (readsAll || session.hasRightsOf(caller, role)) {
        statements.add(JsonStatementSource.statement(entry, role));
      } else {
        hidden.add(role);
      }
    }
    statements.sort(
        Comparator.comparingDouble(
                (Statement each) ->
                    -each.measured().map(Statement.Measured::milliseconds).orElse(0.0))
            .thenComparingLong(each -> -each.calls()));
    return new SavedWorkload(statements, hidden, orphaned);
  }

  /** The rows of one workload, those that took most time first. */
  static void forEachBatch(
      Database database, String owner, String name, Consumer<List<SavedStatement>> each) {
    String rows = " FROM amaze.workload_statements s WHERE owner_name = ?::text AND name = ?::text";
    String order = " ORDER BY total_ms DESC NULLS LAST, digest";
    List<Row> sizes =
        database.query(
            "SELECT digest, octet_length(query) + coalesce(octet_length(example), 0) AS bytes"
                + rows
                + order,
            owner,
            name);
    for (List<Row> batch : TextBatches.of(sizes, row -> row.integer("bytes"))) {
      each.accept(
          database
              .query(
                  "SELECT to_json(s) AS json" + rows + " AND digest = ANY (?::text[])" + order,
                  owner,
                  name,
                  Quoting.array(batch.stream().map(row -> row.text("digest")).toList()))
              .stream()
              .map(row -> new SavedStatement((ObjectNode) row.json("json")))
              .toList());
    }
  }
}
