package amaze.workload;

import amaze.sql.Script;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A statement of the workload, before it is planned.
 *
 * @param measured what pg_stat_statements knows of it, where it came from there
 */
public record Statement(String text, String role, long calls, Optional<Measured> measured) {
  /**
   * Totals over all calls.
   *
   * @param nested whether it ran inside a function
   */
  public record Measured(long queryId, double milliseconds, double rows, boolean nested) {}

  /** The statements in these texts, each once, with a call for each time that it appears. */
  public static List<Statement> given(List<String> texts, String role) {
    Map<String, Long> calls = new LinkedHashMap<>();
    texts.forEach(text -> Script.statements(text).forEach(sql -> calls.merge(sql, 1L, Long::sum)));
    return calls.entrySet().stream()
        .map(entry -> new Statement(entry.getKey(), role, entry.getValue(), Optional.empty()))
        .toList();
  }

  public Optional<Double> rowsPerCall() {
    return measured.map(totals -> totals.rows() / calls);
  }

  public boolean isNested() {
    return measured.map(Measured::nested).orElse(false);
  }
}
