package amaze.db;

import amaze.host.AmazeException;
import amaze.host.Deadline;
import amaze.host.SqlState;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Runs SQL with one role's rights and no more.
 *
 * <p>Planning calls IMMUTABLE and STABLE functions, so a superuser who plans a user's statement
 * runs that user's code. SET ROLE does not contain it, because the code can reset it. What holds is
 * a temporary SECURITY DEFINER function that the role owns, called read-only and rolled back before
 * anything else runs. The rollback happens inside the server, so it needs no transaction control
 * from the driver, and an error that is caught there stays out of the server's log.
 */
public final class Sandbox {
  /** The name under which a preparation must PREPARE. A rollback would leave it behind. */
  public static final String PREPARED = "amaze_probe";

  private static final String CALL =
      "SELECT * FROM pg_temp.amaze_contain(?::text, ?::json, ?::text, ?::text, ?::boolean)";

  private final Session session;
  private final Map<String, String> wrappers = new HashMap<>();
  private final ObjectNode standIns = Json.object();
  private final Set<String> notAssumed = new TreeSet<>();

  public Sandbox(Session session) {
    this.session = session;
    try {
      session.database().query(Resources.sql(Sandbox.class, "contain.sql"));
      session.database().query("REVOKE ALL ON FUNCTION pg_temp.amaze_contain FROM PUBLIC");
    } catch (AmazeException failure) {
      if (!failure.is(SqlState.NO_PRIVILEGE)) {
        throw failure;
      }
      throw new AmazeException(
          failure.sqlState(),
          "amaze plans inside temporary functions, and cannot create them: " + failure.message(),
          "GRANT TEMPORARY on this database to " + Quoting.name(session.role()) + ".");
    }
  }

  /** The first value of the query's first row. The query is one statement, or it is refused. */
  public String text(Actor actor, String query) {
    return run(actor, null, query, false);
  }

  /** The same, after statements that return nothing. */
  public String text(Actor actor, String preparation, String query) {
    return run(actor, preparation, query, false);
  }

  /**
   * Runs a preparation, and gives its error with a position. Only an error that is not caught
   * inside the server has one. It reaches the server's log unless the session is a superuser's.
   */
  public Optional<AmazeException> locateError(Actor actor, String preparation) {
    try {
      run(actor, preparation, "SELECT ''", true);
      return Optional.empty();
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return Optional.of(failure);
    }
  }

  /** From now on every call has this setting. Each role sets it for itself, with its own rights. */
  public void assume(String setting, String value) {
    standIns.put(setting, value);
  }

  public boolean assumes(String setting) {
    return standIns.has(setting);
  }

  /** The roles that the session could not become, whose SQL ran with the session's own rights. */
  public Set<String> rolesNotAssumed() {
    return Collections.unmodifiableSet(notAssumed);
  }

  private String run(Actor actor, @Nullable String preparation, String query, boolean uncaught) {
    String wrapper = wrappers.computeIfAbsent(actor.role(), this::createWrapper);
    Deadline timeout = Deadline.after(Session.STATEMENT_TIMEOUT);
    Row answer;
    try {
      answer =
          session
              .database()
              .row(
                  CALL,
                  wrapper,
                  standIns.deepCopy().put("search_path", actor.searchPath()),
                  preparation,
                  query,
                  uncaught);
    } catch (AmazeException failure) {
      if (failure.is(SqlState.CANCELED) && timeout.passed()) {
        throw new AmazeException(
            SqlState.LIMIT_EXCEEDED,
            "the server needed over " + Phrases.duration(Session.STATEMENT_TIMEOUT) + " for it",
            null);
      }
      throw failure;
    }
    return answer.optional("result").orElseThrow(() -> caught(answer));
  }

  private AmazeException caught(Row answer) {
    String state = answer.optional("state").orElse(SqlState.INTERNAL);
    String message = answer.optional("message").orElse("the query gave no value");
    if (state.equals(SqlState.LOCK_NOT_AVAILABLE)) {
      session.stopWaitingForLocks();
      message = "another session holds a lock on one of its tables";
    }
    AmazeException failure = new AmazeException(state, message, null);
    // A user's function can raise any SQLSTATE, and none of them may end the run.
    return failure.endsRun() ? new AmazeException(SqlState.INTERNAL, message, null) : failure;
  }

  private String createWrapper(String role) {
    String name = "amaze_as_" + wrappers.size();
    Database database = session.database();
    database.query(Resources.sql(Sandbox.class, "wrapper.sql").replace("amaze_as_role", name));
    boolean assumed = session.isSuperuser() || mayGiveFunctionTo(role);
    if (!assumed) {
      notAssumed.add(role);
    }
    // A DO block takes no parameters, and a role's name must not become part of the SQL.
    database.query(
        "SELECT set_config('amaze_sandbox.owner', ?::text, false)",
        assumed ? role : session.role());
    database.query(Resources.sql(Sandbox.class, "hand-over.sql").replace("amaze_as_role", name));

    return name;
  }

  private boolean mayGiveFunctionTo(String role) {
    return session.hasRightsOf(session.role(), role)
        && session
            .database()
            .row("SELECT has_database_privilege(?::name, current_database(), 'TEMP') AS may", role)
            .isTrue("may");
  }
}
