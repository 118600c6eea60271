package amaze.cli.connect;

import static java.util.Objects.requireNonNullElse;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.ServerConnection;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * A connection of the engine's own, through pgJDBC.
 *
 * <p>A transaction pooler gives each transaction whichever session is free, while hypothetical
 * indexes, settings and temporary functions belong to one. Behind a pooler the whole run is
 * therefore one transaction, with a savepoint around each statement.
 */
public final class JdbcLink implements ServerConnection, AutoCloseable {
  private final Connection connection;
  private boolean pooled;

  public JdbcLink(Connection connection) {
    this.connection = connection;
  }

  /** The parameters are those of {@link Pooling#isPooled}. */
  void stayInOneSession(long began, @Nullable Supplier<Connection> another) {
    try {
      pooled = Pooling.isPooled(connection, began, another);
      if (pooled) {
        begin();
      }
    } catch (SQLException failure) {
      throw translate(failure);
    }
  }

  private void begin() throws SQLException {
    connection.setAutoCommit(false);
    try {
      execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED, READ WRITE", List.of());
    } catch (SQLException refusal) {
      if (!translate(refusal).is(SqlState.CONNECTION_CLASS)) {
        // A standby, where the transaction is read-only.
        connection.rollback();
        return;
      }
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          "this connection goes through a pooler that refuses transactions: "
              + translate(refusal).message(),
          "amaze's hypothetical indexes belong to one server session. Connect to the server itself,"
              + " or to a pool in session or transaction mode.");
    }
  }

  @Override
  public List<Row> query(String sql, List<@Nullable String> parameters) {
    return run(sql, parameters, false);
  }

  /** For a host's own questions, before the engine has the connection. */
  Row row(String sql) {
    return query(Database.marked(sql), List.of()).get(0);
  }

  @Override
  public void change(String sql, List<@Nullable String> parameters) {
    run(sql, parameters, true);
  }

  @Override
  public void command(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    } catch (SQLException failure) {
      throw translate(failure);
    }
  }

  @Override
  public boolean isBorrowed() {
    return pooled;
  }

  /** After a run that has succeeded. Without it, a pooler is left a transaction to roll back. */
  void commit() {
    try {
      if (pooled) {
        // The next transaction stays open, which makes a pooler discard the session, not reuse it.
        execute("COMMIT AND CHAIN", List.of());
      }
    } catch (SQLException failure) {
      throw translate(failure);
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException alreadyBroken) {
      // The server cleans up after a broken connection too, and the run's own outcome matters more.
    }
  }

  private List<Row> run(String sql, List<@Nullable String> parameters, boolean keep) {
    try {
      return pooled ? executeInSavepoint(sql, parameters, keep) : execute(sql, parameters);
    } catch (SQLException failure) {
      throw translate(failure);
    }
  }

  private List<Row> executeInSavepoint(String sql, List<@Nullable String> parameters, boolean keep)
      throws SQLException {
    // Always the same name, because each other one would take a slot in pg_stat_statements.
    execute("SAVEPOINT amaze", List.of());
    List<Row> rows;
    try {
      rows = execute(sql, parameters);
    } catch (SQLException failure) {
      if (!connection.isClosed()) {
        execute("ROLLBACK TO amaze; RELEASE amaze", List.of());
      }
      throw failure;
    }
    execute(keep ? "RELEASE amaze" : "ROLLBACK TO amaze; RELEASE amaze", List.of());
    return rows;
  }

  private List<Row> execute(String sql, List<@Nullable String> parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.size(); i++) {
        statement.setString(i + 1, parameters.get(i));
      }
      if (!statement.execute()) {
        return List.of();
      }
      try (ResultSet result = statement.getResultSet()) {
        return rows(result);
      }
    }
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

  public static AmazeException translate(SQLException failure) {
    String state = requireNonNullElse(failure.getSQLState(), SqlState.INTERNAL);
    ServerErrorMessage server =
        failure instanceof PSQLException known ? known.getServerErrorMessage() : null;
    String message = String.valueOf(server == null ? failure.getMessage() : server.getMessage());
    if (state.equals(SqlState.CANCELED) || state.startsWith("57P0") || state.equals("08006")) {
      return new AmazeException(
          state,
          "amaze's own session was interrupted: " + message,
          "Nothing was changed, so try again.");
    }
    return server == null
        ? new AmazeException(state, message, null)
        : new AmazeException(state, message, server.getHint(), server.getInternalPosition() - 1);
  }
}
