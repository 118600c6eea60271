package amaze.db;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;

/**
 * Runs a query read-only, with one role's rights and no way out of them, and undoes all that it
 * did.
 *
 * <p>Planning calls IMMUTABLE and STABLE functions, so a superuser who plans a user's statement
 * runs that user's code. SET ROLE does not contain it, because the code can reset it.
 */
public interface Containment {
  /**
   * One query, and what it needs.
   *
   * @param settings a JSON object. The role sets them for itself, with its own rights
   * @param prepared a statement to PREPARE first, under the name {@link Sandbox#PREPARED}
   * @param whatIf the value of amaze.what_if, which is set with the session's own rights
   * @param locate whether an error must come with its position, which can have a price
   */
  record Task(
      String role,
      ObjectNode settings,
      Optional<String> prepared,
      String query,
      Optional<String> whatIf,
      boolean locate) {}

  /** The first value of the first row. The query is one statement, or it is refused. */
  Optional<String> run(Task task);

  /** Whether it can become this role. If not, the role's tasks get the session's own rights. */
  boolean canBecome(String role);

  /** Present where HypoPG's own schema is closed to some roles, and another stands in for it. */
  default Optional<String> hypopgSchema() {
    return Optional.empty();
  }
}
