package amaze.workload;

import static java.util.stream.Collectors.groupingBy;

import amaze.db.Row;
import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.sql.Tokens;
import amaze.text.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The real values that pg_qualstats has sampled, as far as the caller may see them there. */
final class QualstatsValues {
  private record StatementKey(String role, long queryId) {}

  private final Map<StatementKey, List<Row>> examples;
  private final Map<StatementKey, List<Row>> constants;

  private QualstatsValues(
      Map<StatementKey, List<Row>> examples, Map<StatementKey, List<Row>> constants) {
    this.examples = examples;
    this.constants = constants;
  }

  static QualstatsValues read(
      DatabaseContext server, List<Statement> statements, EventListener events) {
    Session session = server.session();
    QualstatsValues none = new QualstatsValues(Map.of(), Map.of());
    if (session.schemaOf("pg_qualstats").isEmpty()) {
      return none;
    }
    // It samples EXPLAIN too, and the next run would take the drawn values for real ones.
    server.sandbox().assume("pg_qualstats.enabled", "off");
    if (session.schemaOf("pg_stat_statements").isEmpty()
        || statements.stream().allMatch(statement -> entry(statement).isEmpty())) {
      return none;
    }
    try {
      return new QualstatsValues(
          rows(session, "sampled-examples.sql"), rows(session, "sampled-constants.sql"));
    } catch (AmazeException failure) {
      events.notice(
          "pg_qualstats could not be read, so values come from statistics: "
              + failure.throwIfFatal().withoutValues(),
          null);
      return none;
    }
  }

  boolean knows(Statement statement) {
    return entry(statement)
        .filter(key -> examples.containsKey(key) || constants.containsKey(key))
        .isPresent();
  }

  /** The statement with an example, if it has none yet and some value of it is known. */
  Statement addTo(Statement statement, Tokens tokens) {
    Optional<StatementKey> entry = entry(statement);
    if (!knows(statement) || !statement.examples().isEmpty()) {
      return statement;
    }
    LiteralSubstitution example = new LiteralSubstitution(statement.text(), tokens);
    for (Row row : examples.getOrDefault(entry.orElseThrow(), List.of())) {
      example.takeLiteralsOf(row.text("query"));
    }
    for (Row row : constants.getOrDefault(entry.orElseThrow(), List.of())) {
      example.takeConstant(row.text("name"), row.text("operator"), row.text("constant"));
    }
    return statement.with(
        example.sql().stream().map(sql -> Call.of(Evidence.Source.QUALSTATS, sql, 0)).toList());
  }

  private static Optional<StatementKey> entry(Statement statement) {
    return statement.queryId().map(queryId -> new StatementKey(statement.role(), queryId));
  }

  private static Map<StatementKey, List<Row>> rows(Session session, String file) {
    String schema = session.schemaOf("pg_qualstats");
    String caller = session.caller().role();
    String query =
        Resources.sql(QualstatsValues.class, file)
            .replace(":schema", schema)
            .replace(":statements", session.schemaOf("pg_stat_statements"));
    // A replica has the extension too, but need not preload it.
    List<Row> rows =
        new ArrayList<>(session.database().query(query, caller, caller, caller, schema));
    session
        .replicas()
        .read(
            replica ->
                AmazeException.attempt(
                    () -> replica.database().query(query, caller, caller, caller, schema)))
        .forEach(its -> its.ifPresent(rows::addAll));
    return rows.stream()
        .collect(groupingBy(row -> new StatementKey(row.text("role"), row.integer("queryid"))));
  }
}
