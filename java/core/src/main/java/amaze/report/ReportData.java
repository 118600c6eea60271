package amaze.report;

import amaze.db.Session;
import amaze.history.History;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The rows of the history that a page shows, as far as the caller may see them.
 *
 * @param builds of all runs, oldest first
 * @param tuningRuns the last ones, newest first
 * @param journal the last outcomes, newest first
 */
public record ReportData(
    String database,
    ObjectNode run,
    List<ObjectNode> indexes,
    List<ObjectNode> statements,
    List<ObjectNode> steps,
    List<ObjectNode> builds,
    List<ObjectNode> tuningRuns,
    List<ObjectNode> journal) {
  private static final int MOST_TUNING_RUNS = 90;
  private static final int MOST_OUTCOMES = 200;

  public static ReportData read(Session session, Optional<Long> runId) {
    History history = History.open(session);
    ObjectNode run = history.run(runId);
    Optional<Long> id = Optional.of(run.path("run_id").asLong());
    Function<String, List<ObjectNode>> rows = query -> visible(session, query);
    return new ReportData(
        session.database().row("SELECT current_database() AS name").text("name"),
        run,
        history.read(History.Part.INDEXES, id),
        history.read(History.Part.STATEMENTS, id),
        history.read(History.Part.STEPS, id),
        rows.apply("SELECT * FROM amaze.builds ORDER BY build_id"),
        rows.apply(
            "SELECT role_name, started_at, outcome, summary, budget_bytes, owned_bytes FROM amaze.nights ORDER BY night_id DESC LIMIT "
                + MOST_TUNING_RUNS),
        rows.apply(
            "SELECT * FROM amaze.journal WHERE NOT is_step AND action <> 'waiting' ORDER BY entry_id DESC LIMIT "
                + MOST_OUTCOMES));
  }

  /**
   * What the run's budget_bytes is: a tuning run advises for the part of its budget that is or can
   * be made free.
   */
  String budgetName() {
    return run.path("command").asText().equals("tune") ? "free budget" : "budget";
  }

  private static List<ObjectNode> visible(Session session, String query) {
    return session
        .database()
        .query("SELECT to_json(found) AS json FROM (" + query + ") AS found")
        .stream()
        .map(row -> (ObjectNode) row.json("json"))
        .filter(row -> session.hasRightsOf(session.caller().role(), row.path("role_name").asText()))
        .toList();
  }
}
