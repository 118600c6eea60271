package amaze.db.replica;

import amaze.db.Database;
import amaze.db.Row;
import amaze.text.Resources;
import java.util.List;
import java.util.Optional;

/**
 * A row of state.sql or standbys.sql.
 *
 * @param readAt in seconds by this JVM's clock, since those of two servers may differ
 */
record ServerState(Row row, double readAt) {
  static ServerState of(Database database) {
    return read(database, "state.sql").get(0);
  }

  static List<ServerState> read(Database database, String file) {
    List<Row> rows = database.query(Resources.sql(ServerState.class, file));
    double now = System.nanoTime() / 1e9;
    return rows.stream().map(row -> new ServerState(row, now)).toList();
  }

  /** Whether both rows have this value, or both lack it. */
  boolean shares(String column, ServerState other) {
    return row.optional(column).equals(other.row.optional(column));
  }

  /** When its replication connection was made. */
  Optional<Double> connectedAt() {
    return row.optional("connected_for").map(seconds -> readAt - Double.parseDouble(seconds));
  }
}
