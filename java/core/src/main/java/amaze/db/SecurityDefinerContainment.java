package amaze.db;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Resources;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Containment through SQL alone: a temporary SECURITY DEFINER function that the role owns. The
 * rollback happens inside the server, where a caught error also stays out of the log. Only an error
 * that is not caught there has a position, and it is logged unless the session is a superuser's.
 */
final class SecurityDefinerContainment implements Containment {
  private static final String CALL =
      "SELECT * FROM pg_temp.amaze_contain(?::text, ?::json, ?::text, ?::text, ?::text, ?::boolean)";

  private final Session session;
  private final Database database;
  private final Map<String, String> names = new HashMap<>();
  private final Map<String, Boolean> becomable = new HashMap<>();
  private boolean hasHypopgCalls;

  SecurityDefinerContainment(Session session) {
    this.session = session;
    this.database = session.database();
    try {
      database.change(sql("contain.sql"));
      database.change("REVOKE ALL ON FUNCTION pg_temp.amaze_contain FROM PUBLIC");
    } catch (AmazeException failure) {
      if (!failure.is(SqlState.NO_PRIVILEGE)) {
        throw failure;
      }
      throw failure
          .reworded(why -> "amaze plans inside temporary functions, and cannot create them: " + why)
          .withHint("GRANT TEMPORARY on this database to " + Quoting.name(session.role()) + ".");
    }
    if (session.hasLibrary()) {
      database.change("ALTER FUNCTION pg_temp.amaze_contain SET amaze.guard_functions = on");
    }
    session.beforeLeaving(sql("drop-wrappers.sql"));
  }

  @Override
  public Optional<String> run(Task task) {
    String wrapper =
        names.computeIfAbsent(canBecome(task.role()) ? task.role() : session.role(), this::create);
    Row answer =
        database.row(
            CALL,
            wrapper,
            task.settings(),
            task.prepared().orElse(null),
            task.query(),
            task.whatIf().orElse(null),
            task.locate());
    if (answer.optional("state").isPresent()) {
      throw AmazeException.ofStatement(answer.text("state"), answer.text("message"), -1);
    }
    return answer.optional("result");
  }

  @Override
  public boolean canBecome(String role) {
    return becomable.computeIfAbsent(
        role,
        any ->
            session.isSuperuser()
                || (session.hasRightsOf(session.role(), role)
                    && database.row(sql("may-hand-over.sql"), role).isTrue("may")));
  }

  @Override
  public Optional<String> hypopgSchema() {
    if (session.isHypopgPublic()) {
      return Optional.empty();
    }
    if (!hasHypopgCalls) {
      database.change(sql("hypopg-calls.sql"));
      session.beforeLeaving(
          "DROP FUNCTION IF EXISTS pg_temp.hypopg_create_index, pg_temp.hypopg_get_indexdef");
      hasHypopgCalls = true;
    }
    return Optional.of("pg_temp");
  }

  private static String sql(String file) {
    return Resources.sql(SecurityDefinerContainment.class, file);
  }

  private String create(String owner) {
    String name = "amaze_as_" + names.size();
    database.change(sql("wrapper.sql").replace("amaze_as_role", name));
    // A DO block takes no parameters, and a role's name must not become part of the SQL.
    session.set(Map.of("amaze_sandbox.owner", owner));
    database.change(sql("hand-over.sql").replace("amaze_as_role", name));
    return name;
  }
}
