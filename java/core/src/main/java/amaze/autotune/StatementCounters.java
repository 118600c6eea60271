package amaze.autotune;

import amaze.db.Database;
import amaze.db.Prerequisite;
import amaze.db.Session;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.StatementText;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What a probation reads of one server's pg_stat_statements. It is empty if that cannot be read.
 */
record StatementCounters(Session session) {
  ObjectNode read() {
    String sql = Resources.sql(StatementCounters.class, "probation-counters.sql");
    return schema()
        .map(
            its ->
                (ObjectNode) session.database().row(sql.replace(":schema", its)).json("counters"))
        .orElseGet(Json::object);
  }

  /** Those of these statements that are the application's queries. */
  Map<Long, String> texts(Collection<Long> queryIds) {
    if (queryIds.isEmpty()) {
      return Map.of();
    }
    String sql =
        "SELECT queryid, min(left(query, 100000)) AS query FROM "
            + schema().orElse("")
            + ".pg_stat_statements"
            + " WHERE queryid IN (SELECT json_array_elements_text(?::json)::bigint) AND strpos(query, ?::text) = 0 GROUP BY queryid";
    return session.database().query(sql, queryIds, Database.MARK).stream()
        .filter(
            row ->
                StatementText.isQuery(row.text("query"))
                    || Tokens.of(row.text("query")).get(0).is("call", "refresh", "copy"))
        .collect(Collectors.toMap(row -> row.integer("queryid"), row -> row.text("query")));
  }

  private Optional<String> schema() {
    return Optional.of("pg_stat_statements")
        .filter(any -> session.prerequisites().stream().allMatch(Prerequisite::allowsReading))
        .map(session::schemaOf);
  }
}
