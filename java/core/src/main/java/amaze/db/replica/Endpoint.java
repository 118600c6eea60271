package amaze.db.replica;

import amaze.db.ConnectionRequest;
import java.time.Duration;
import java.util.Map;

/**
 * Where a replica is.
 *
 * @param name the registered one, or else its address
 * @param conninfo may hold a password unless it is registered
 */
public record Endpoint(String name, String conninfo, boolean registered) {
  /** A server that does not answer must not hold up a run. */
  private static final String CONNECT_TIMEOUT_SECONDS = "5";

  ConnectionRequest request(String database, String role, Duration silence) {
    return new ConnectionRequest(
        registered
            ? ConnectionRequest.Kind.REGISTERED_REPLICA
            : ConnectionRequest.Kind.GIVEN_REPLICA,
        conninfo,
        Map.of("dbname", database, "user", role, "connect_timeout", CONNECT_TIMEOUT_SECONDS),
        silence);
  }

  @Override
  public String toString() {
    return name;
  }
}
