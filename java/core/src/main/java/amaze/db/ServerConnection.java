package amaze.db;

import amaze.sql.ValueFilter;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a host reaches the server. Values are text both ways, and each ? is a parameter. */
public interface ServerConnection {
  /** For a statement that leaves nothing behind. The host may roll it back, to free its locks. */
  List<Row> query(String sql, List<@Nullable String> parameters);

  /** For a statement whose effect must stay. */
  void change(String sql, List<@Nullable String> parameters);

  /** For a statement without parameters, whose text must reach the server as it is. */
  default void command(String sql) {
    throw new UnsupportedOperationException("this host builds no index");
  }

  /**
   * Whether the session lives on after the run, as a caller's backend or in a pool. The whole run
   * is then inside one transaction, and nothing but the history may outlast it.
   */
  boolean isBorrowed();

  /** Present in a scratch database: the snapshot that it holds. */
  default Optional<JsonNode> snapshot() {
    return Optional.empty();
  }

  /** Present if the caller may learn no value of a table. Its runs are not stored. */
  default Optional<ValueFilter> valueFilter() {
    return Optional.empty();
  }

  /** Present where the host can act as a role by itself. */
  default Optional<Containment> containment() {
    return Optional.empty();
  }
}
