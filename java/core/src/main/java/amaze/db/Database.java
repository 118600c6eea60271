package amaze.db;

import amaze.host.AmazeException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The engine's only way to the server. It keeps to what PL/Java's driver also offers: text in and
 * text out, no arrays, no timeouts and no transaction control. That driver rewrites the SQL that it
 * is given, so a user's SQL is only ever a bound parameter.
 */
public final class Database {
  /** In each of amaze's statements, so that it knows them in pg_stat_statements. */
  public static final String MARK = "/* amaze */";

  private final Connection connection;
  private final Function<SQLException, AmazeException> errors;

  /** JDBC has no place for a server's hint or error position, so the host reads the errors. */
  public Database(Connection connection, Function<SQLException, AmazeException> errors) {
    this.connection = connection;
    this.errors = errors;
  }

  public List<Row> query(String sql, @Nullable Object... parameters) {
    // After the first word, because newer servers drop a leading comment from the recorded text.
    int space = sql.indexOf(' ');
    String marked = sql.substring(0, space + 1) + MARK + sql.substring(space);
    try (PreparedStatement statement = connection.prepareStatement(marked)) {
      for (int i = 0; i < parameters.length; i++) {
        Object parameter = parameters[i];
        statement.setString(i + 1, parameter == null ? null : parameter.toString());
      }
      if (!statement.execute()) {
        return List.of();
      }
      try (ResultSet result = statement.getResultSet()) {
        return rows(result);
      }
    } catch (SQLException failure) {
      throw errors.apply(failure);
    }
  }

  public Row row(String sql, @Nullable Object... parameters) {
    return query(sql, parameters).get(0);
  }

  private static List<Row> rows(ResultSet result) throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    List<Row> rows = new ArrayList<>();
    while (result.next()) {
      Map<String, String> values = new HashMap<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        String value = result.getString(i);
        if (value != null) {
          values.put(columns.getColumnLabel(i), value);
        }
      }
      rows.add(new Row(values));
    }
    return rows;
  }
}
