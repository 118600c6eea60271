package amaze.report;

import amaze.apply.HiddenIndexes;
import amaze.db.Session;
import amaze.history.History;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The rows of the history that a page shows, as far as the caller may see them.
 *
 * @param builds of all runs, oldest first
 * @param tuningRuns the last ones, newest first
 * @param journal the last outcomes, newest first
 * @param drops the indexes that the run would drop
 * @param held the indexes that wait for approval, of all runs
 * @param trials the latest outcome of each trial, those that have not passed first
 * @param hidden the statements that a built index is hidden from
 */
public record ReportData(
    String database,
    ObjectNode run,
    List<ObjectNode> indexes,
    List<ObjectNode> statements,
    List<ObjectNode> steps,
    List<ObjectNode> builds,
    List<ObjectNode> tuningRuns,
    List<ObjectNode> journal,
    List<ObjectNode> drops,
    List<ObjectNode> held,
    List<ObjectNode> trials,
    List<ObjectNode> hidden) {
  private static final int MOST_TUNING_RUNS = 90;
  private static final int MOST_OUTCOMES = 200;

  public static ReportData read(Session session, Optional<Long> runId) {
    History history = History.open(session);
    ObjectNode run = history.run(runId);
    Optional<Long> id = Optional.of(run.path("run_id").asLong());
    Function<String, List<ObjectNode>> rows = query -> visible(session, query);
    List<ObjectNode> builds = rows.apply("SELECT * FROM amaze.builds ORDER BY build_id");
    Function<String, List<ObjectNode>> ifCurrent =
        query -> history.isCurrent() ? rows.apply(query) : List.of();
    return new ReportData(
        session.database().row("SELECT current_database() AS name").text("name"),
        run,
        history.read(History.Part.INDEXES, id),
        history.read(History.Part.STATEMENTS, id),
        history.read(History.Part.STEPS, id),
        builds,
        rows.apply(
            "SELECT role_name, started_at, outcome, summary, budget_bytes, owned_bytes FROM amaze.nights ORDER BY night_id DESC LIMIT "
                + MOST_TUNING_RUNS),
        rows.apply(
            "SELECT * FROM amaze.journal WHERE NOT is_step AND action <> 'waiting' ORDER BY entry_id DESC LIMIT "
                + MOST_OUTCOMES),
        ifCurrent.apply(sql("drops.sql").replace(":run_id", id.get().toString())),
        ifCurrent.apply(sql("held.sql")),
        ifCurrent.apply(sql("trials.sql")),
        hidden(session, builds));
  }

  private static String sql(String file) {
    return Resources.sql(ReportData.class, file);
  }

  private static List<ObjectNode> hidden(Session session, List<ObjectNode> builds) {
    Set<Long> visible =
        builds.stream().map(build -> build.path("build_id").asLong()).collect(Collectors.toSet());
    return new HiddenIndexes(session)
        .all().stream()
            .filter(each -> each.queryId().isPresent() && visible.contains(each.buildId()))
            .map(
                each ->
                    Json.object()
                        .put("index_name", each.index())
                        .put("statement", each.statements(session))
                        .put("reason", each.reason())
                        .put("exposed_because", each.exposedBecause().orElse(null)))
            .toList();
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
