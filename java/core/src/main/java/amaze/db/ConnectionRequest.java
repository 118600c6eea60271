package amaze.db;

import java.time.Duration;
import java.util.Map;

/**
 * A connection that the engine asks its host for.
 *
 * @param conninfo a replica's, which may hold a password and so is never shown
 * @param keywords libpq's. For a replica they are defaults, apart from dbname
 * @param silence how long a replica may take to answer before it counts as lost
 */
public record ConnectionRequest(
    Kind kind, String conninfo, Map<String, String> keywords, Duration silence) {
  public static final ConnectionRequest USUAL = new ConnectionRequest(Kind.OWN, Map.of());

  /** Whom to log in to, and how. */
  public enum Kind {
    /** The keywords add to amaze's own way of logging in. */
    OWN,
    /** The keywords are all that a process of the server's would give to libpq. */
    SERVER_PROCESS,
    /** A replica that the command line has named. */
    GIVEN_REPLICA,
    /** A replica whose conninfo is kept in a table. The host refuses one with a password. */
    REGISTERED_REPLICA
  }

  public ConnectionRequest(Kind kind, Map<String, String> keywords) {
    this(kind, "", keywords, Duration.ZERO);
  }

  public boolean isForReplica() {
    return kind == Kind.GIVEN_REPLICA || kind == Kind.REGISTERED_REPLICA;
  }

  @Override
  public String toString() {
    return "a connection of kind " + kind;
  }
}
