package amaze.apply;

import amaze.history.statements.StatementHistory;
import amaze.history.statements.StatementHistoryStore;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What a run predicts that each of its indexes saves one call of each statement. */
final class PredictedGains {
  private final StatementHistoryStore historyStore;
  private final List<ObjectNode> statements;
  private final Set<String> indexes;

  /** One entry of pg_stat_statements has a row for each schema that shares it. */
  private final Map<String, Double> callsOfEntry = new HashMap<>();

  /** The run's rows of amaze.run_statements, and the names of its indexes. */
  PredictedGains(
      StatementHistoryStore historyStore, List<ObjectNode> statements, Set<String> indexes) {
    this.historyStore = historyStore;
    this.statements = statements.stream().filter(row -> row.hasNonNull("queryid")).toList();
    this.indexes = indexes;
    this.statements.forEach(
        row -> callsOfEntry.merge(entry(row), row.path("calls").asDouble(), Double::sum));
  }

  /**
   * As {@link Build#gains}. A statement's gain goes in equal parts to the run's indexes in its
   * plan.
   */
  Map<String, Double> of(String index) {
    Map<String, Double> gains = new TreeMap<>();
    for (ObjectNode row : statements) {
      List<String> used =
          Json.texts(row.path("indexes_used")).stream().filter(indexes::contains).toList();
      if (used.contains(index) && row.hasNonNull("predicted_ms")) {
        double saved = row.path("total_ms").asDouble() - row.path("predicted_ms").asDouble();
        String role = row.path("role_name").asText();
        String key =
            historyStore.key(row.path("queryid").asLong(), role, row.path("query").asText());
        double perCall = Math.max(0, saved) / callsOfEntry.getOrDefault(entry(row), 1.0);
        gains.merge(key, perCall / used.size(), Double::sum);
      }
    }
    return gains;
  }

  private static String entry(ObjectNode row) {
    return StatementHistory.key(row.path("queryid").asLong(), row.path("role_name").asText());
  }
}
