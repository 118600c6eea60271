package amaze.workload;

import amaze.db.Session;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The workload that pg_stat_statements holds for this database here and on the replicas, as far as
 * the caller may see it.
 *
 * @param statements the queries, those that took most time first
 * @param hidden the role of each entry whose text the caller may not read
 * @param age the time since the statistics were reset, or with replicas the time that the calls
 *     stand for
 */
public record StatStatementsSource(List<Statement> statements, List<String> hidden, Duration age) {
  /** Over a shorter time, the calls of a statement do not tell its usual rate. */
  public static final Duration RATE_KNOWN_AFTER = Duration.ofDays(1);

  private static final List<String> TOTALS = List.of("total_ms", "rows", "blocks", "squares");

  public static StatStatementsSource read(Session session) {
    return of(session.replicas().readWithPrimary(StatStatementsSnapshot::of));
  }

  /** An entry of a snapshot, as if it had had this many times the calls. It keeps at least one. */
  public static ObjectNode scaled(ObjectNode entry, double factor) {
    long calls = entry.path("calls").asLong();
    long scaled = Math.max(1, Math.round(factor * (double) calls));
    if (scaled != calls) {
      entry.put("calls", scaled);
      TOTALS.forEach(
          total ->
              entry.put(total, entry.path(total).asDouble() * (double) scaled / (double) calls));
    }
    return entry;
  }

  /** The statements that the session may see and its caller may not. None of them may be shown. */
  public static List<Statement> hiddenFromCaller(Session session) {
    Set<String> roles = Set.copyOf(read(session).hidden());
    return of(
            session
                .replicas()
                .readWithPrimary(its -> StatStatementsSnapshot.after(none(), its, its.role())))
        .statements()
        .stream()
        .filter(each -> roles.contains(each.role()))
        .toList();
  }

  /** A server that has counted for longer than the others must not outweigh them for that. */
  private static StatStatementsSource of(List<StatStatementsSnapshot> servers) {
    List<Duration> ages = servers.stream().map(StatStatementsSnapshot::age).toList();
    Duration known = Collections.max(List.of(Collections.min(ages), RATE_KNOWN_AFTER));
    Duration common = Collections.min(List.of(known, Collections.max(ages)));
    Map<List<JsonNode>, ObjectNode> entries = new LinkedHashMap<>();
    for (StatStatementsSnapshot server : servers) {
      double factor =
          server.age().compareTo(common) > 0
              ? (double) common.toMillis() / (double) server.age().toMillis()
              : 1;
      for (ObjectNode entry : server.since(none())) {
        entries.merge(
            List.of(
                entry.path("role"),
                entry.path("queryid"),
                entry.path("toplevel"),
                entry.path("nested")),
            scaled(entry, factor),
            StatStatementsSource::sum);
      }
    }
    return new StatStatementsSource(
        entries.values().stream()
            .sorted(Comparator.comparingDouble(entry -> -entry.path("total_ms").asDouble()))
            .map(entry -> JsonStatementSource.statement(entry, entry.path("role").asText()))
            .toList(),
        servers.stream().flatMap(server -> server.hidden().stream()).toList(),
        common);
  }

  private static ObjectNode sum(ObjectNode entry, ObjectNode other) {
    TOTALS.forEach(
        total -> entry.put(total, entry.path(total).asDouble() + other.path(total).asDouble()));
    return entry.put("calls", entry.path("calls").asLong() + other.path("calls").asLong());
  }

  private static StatStatementsSnapshot none() {
    return new StatStatementsSnapshot(Json.object());
  }
}
