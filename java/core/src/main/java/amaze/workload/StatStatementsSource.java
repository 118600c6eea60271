package amaze.workload;

import amaze.db.Session;
import amaze.text.Json;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;

/**
 * The workload that pg_stat_statements holds for this database, as far as the caller may see it.
 *
 * @param statements the queries, those that took most time first
 * @param hidden the role of each entry whose text the caller may not read
 * @param age the time since the statistics were reset
 */
public record StatStatementsSource(List<Statement> statements, List<String> hidden, Duration age) {
  public static StatStatementsSource read(Session session) {
    StatStatementsSnapshot snapshot = StatStatementsSnapshot.of(session);
    long age = snapshot.json().path("ended").asLong() - snapshot.json().path("reset").asLong();
    return new StatStatementsSource(
        statements(snapshot), snapshot.hidden(), Duration.of(Math.max(0, age), ChronoUnit.MICROS));
  }

  /** The statements that the session may see and its caller may not. None of them may be shown. */
  public static List<Statement> hiddenFromCaller(Session session) {
    Set<String> roles = Set.copyOf(StatStatementsSnapshot.of(session).hidden());
    StatStatementsSnapshot all =
        StatStatementsSnapshot.after(
            new StatStatementsSnapshot(Json.object()), session, session.role());
    return statements(all).stream().filter(each -> roles.contains(each.role())).toList();
  }

  private static List<Statement> statements(StatStatementsSnapshot snapshot) {
    return snapshot.since(new StatStatementsSnapshot(Json.object())).stream()
        .map(each -> JsonStatementSource.statement(each, each.path("role").asText()))
        .toList();
  }
}
