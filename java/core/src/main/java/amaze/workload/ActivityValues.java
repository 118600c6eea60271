package amaze.workload;

import amaze.db.Row;
import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.sql.Tokens;
import amaze.text.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The literals of the statements that pg_stat_activity shows just now, here or on a replica. */
final class ActivityValues {
  private static final int MOST_CALLS = 16;

  private final Map<Long, List<Row>> byQueryId;

  ActivityValues(Session session) {
    String query = Resources.sql(ActivityValues.class, "activity.sql");
    byQueryId =
        session
            .replicas()
            .readWithPrimary(
                server ->
                    AmazeException.attempt(
                            () -> server.database().query(query, session.caller().role()))
                        .orElse(List.of()))
            .stream()
            .flatMap(List::stream)
            .collect(Collectors.groupingBy(row -> row.integer("query_id")));
  }

  boolean knows(Statement statement) {
    return statement.queryId().filter(byQueryId::containsKey).isPresent();
  }

  /** The statement with these examples, if it has none yet. */
  Statement addTo(Statement statement, Tokens tokens) {
    if (!knows(statement) || !statement.examples().isEmpty()) {
      return statement;
    }
    List<Call> calls = new ArrayList<>();
    for (Row row : byQueryId.getOrDefault(statement.queryId().orElseThrow(), List.of())) {
      LiteralSubstitution example = new LiteralSubstitution(statement.text(), tokens);
      example.takeLiteralsOf(row.text("query"));
      example
          .sql()
          .filter(any -> calls.size() < MOST_CALLS)
          .ifPresent(sql -> calls.add(Call.of(Evidence.Source.ACTIVITY, sql, 0)));
    }
    return statement.with(calls);
  }
}
