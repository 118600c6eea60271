package amaze.history;

import amaze.db.Row;
import amaze.db.Session;
import amaze.workload.Statement;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What saved workloads hold, as far as the caller may see it today.
 *
 * @param statements those that took most time first
 * @param hidden the role of each statement that the caller may not read
 * @param orphaned the role of each statement whose role does not exist. Planning it as any other
 *     would lend that one's rights to its text
 */
public record SavedWorkload(
    List<Statement> statements, List<String> hidden, List<String> orphaned) {
  static SavedWorkload read(Session session, List<ObjectNode> summaries) {
    String caller = session.caller().role();
    Map<List<String>, SavedStatement> merged = new LinkedHashMap<>();
    for (ObjectNode summary : summaries) {
      String owner = summary.path("owner").asText();
      for (Row row :
          session
              .database()
              .query(
                  "SELECT to_json(s) AS json FROM amaze.workload_statements s"
                      + " WHERE owner_name = ?::text AND name = ?::text ORDER BY digest",
                  owner,
                  summary.path("workload").asText())) {
        SavedStatement saved = new SavedStatement((ObjectNode) row.json("json"));
        // A file can name any role, so its statements get no more rights than who saved them has.
        String claimed = saved.role();
        boolean vouched =
            saved.isRecorded() || (session.exists(claimed) && session.hasRightsOf(owner, claimed));
        SavedStatement statement = vouched ? saved : saved.as(owner);
        merged.merge(
            List.of(statement.digest(), statement.role()), statement, SavedStatement::plus);
      }
    }

    List<Statement> statements = new ArrayList<>();
    List<String> hidden = new ArrayList<>();
    List<String> orphaned = new ArrayList<>();
    boolean readsAll = session.hasRightsOf(caller, "pg_read_all_stats");
    for (SavedStatement saved : merged.values()) {
      if (!session.exists(saved.role())) {
        orphaned.add(saved.role());
      } else if (readsAll || session.hasRightsOf(caller, saved.role())) {
        statements.add(saved.statement());
      } else {
        hidden.add(saved.role());
      }
    }
    statements.sort(
        Comparator.comparingDouble(
                (Statement each) ->
                    -each.measured().map(Statement.Measured::milliseconds).orElse(0.0))
            .thenComparingLong(each -> -each.calls()));
    return new SavedWorkload(statements, hidden, orphaned);
  }
}
