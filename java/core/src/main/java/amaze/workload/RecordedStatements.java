package amaze.workload;

import amaze.db.Row;
import amaze.db.Session;
import amaze.host.AmazeException;
import amaze.host.SqlState;
import amaze.sql.Tokens;
import amaze.text.Resources;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The workload that pg_stat_statements holds for this database, as far as the caller may see it.
 *
 * @param statements the queries, those that took most time first
 * @param hidden the role of each entry whose text the caller may not read
 * @param age the time since the statistics were reset
 */
public record RecordedStatements(List<Statement> statements, List<String> hidden, Duration age) {
  public static RecordedStatements read(Session session) {
    String schema = session.schemaOf("pg_stat_statements");
    List<Statement> statements = new ArrayList<>();
    List<String> hidden = new ArrayList<>();
    for (Row row : entries(session, schema, session.caller().role())) {
      Optional<String> text = row.optional("query");
      if (text.isEmpty()) {
        hidden.add(row.text("role"));
        continue;
      }
      if (isWorkload(text.get())) {
        Statement.Measured measured =
            new Statement.Measured(
                Optional.of(row.integer("queryid")),
                row.number("milliseconds"),
                Optional.of(row.number("rows")),
                Optional.of(row.number("blocks")),
                !row.isTrue("toplevel"));
        statements.add(
            new Statement(
                text.get(),
                row.text("role"),
                row.integer("calls"),
                Optional.of(measured),
                Optional.empty(),
                Optional.empty()));
      }
    }
    Row info =
        session
            .database()
            .row(
                "SELECT (1000 * extract(epoch FROM clock_timestamp() - stats_reset))::bigint AS age FROM "
                    + schema
                    + ".pg_stat_statements_info");
    return new RecordedStatements(
        statements, hidden, Duration.ofMillis(Math.max(0, info.integer("age"))));
  }

  static boolean isWorkload(String text) {
    Tokens tokens = Tokens.of(text);
    return StatementText.query(tokens).isPresent() && !StatementText.isOwn(text, tokens);
  }

  /** In a SQL_ASCII database one text that is no UTF-8 must not hide all the others. */
  static List<Row> entries(Session session, String schema, String reader) {
    String query =
        Resources.sql(RecordedStatements.class, "recorded.sql").replace(":schema", schema);
    for (boolean asciiOnly : List.of(false, true)) {
      try {
        return session
            .database()
            .query(query, reader, asciiOnly, WorkloadPlanner.LONGEST_STATEMENT + 1);
      } catch (AmazeException failure) {
        if (!failure.is(SqlState.DATA_CLASS)) {
          throw failure;
        }
      }
    }
    // The view converts every database's texts before it filters any, so nobody here can read it.
    throw new AmazeException(
        SqlState.BAD_ENCODING,
        "pg_stat_statements cannot be read here, because another database has put a text in it that this database's encoding cannot hold",
        "Remove that database's entries with pg_stat_statements_reset(0, its oid, 0), or pass the statements as queries.");
  }
}
