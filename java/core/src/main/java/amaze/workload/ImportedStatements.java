package amaze.workload;

import amaze.db.Session;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Statements that were recorded at another time or place, as a JSON array. Each has a query and its
 * calls, and may have total_ms, rows, blocks, queryid, toplevel, role, search_path and example.
 */
public final class ImportedStatements {
  private ImportedStatements() {}

  /**
   * Those first that took most time. Nothing vouches for a role, so it must be the caller's to use.
   */
  public static List<Statement> of(JsonNode array, Session session) {
    String caller = session.caller().role();
    return array
        .valueStream()
        .sorted(Comparator.comparingDouble(each -> -each.path("total_ms").asDouble()))
        .map(
            each ->
                new Statement(
                    each.path("query").asText(),
                    text(each, "role")
                        .filter(role -> session.exists(role) && session.hasRightsOf(caller, role))
                        .orElse(caller),
                    Math.max(1, each.path("calls").asLong()),
                    number(each, "total_ms").map(milliseconds -> measured(each, milliseconds)),
                    text(each, "search_path"),
                    text(each, "example")))
        .toList();
  }

  private static Statement.Measured measured(JsonNode json, double milliseconds) {
    return new Statement.Measured(
        text(json, "queryid").map(any -> json.get("queryid").asLong()),
        milliseconds,
        number(json, "rows"),
        number(json, "blocks"),
        !json.path("toplevel").asBoolean(true));
  }

  private static Optional<String> text(JsonNode json, String name) {
    return json.hasNonNull(name) ? Optional.of(json.get(name).asText()) : Optional.empty();
  }

  private static Optional<Double> number(JsonNode json, String name) {
    return text(json, name).map(any -> Math.max(0, json.get(name).asDouble()));
  }
}
