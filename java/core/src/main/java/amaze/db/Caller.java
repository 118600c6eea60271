package amaze.db;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/**
 * For whom the engine works. What it reads and stores is limited to this role's rights.
 *
 * @param pid the caller's backend, where that is another session than the engine's
 * @param settings the caller's planner settings
 * @param created the names of the relations that its open transaction may have created
 */
public record Caller(
    String role,
    OptionalInt pid,
    String searchPath,
    Map<String, String> settings,
    Set<String> created) {
  public static AmazeException mustCommit(String cause) {
    return new AmazeException(
        SqlState.ACTIVE_TRANSACTION,
        cause,
        "COMMIT first. amaze works in a session of its own, which waits for your locks and cannot"
            + " see what you have not committed.");
  }
}
