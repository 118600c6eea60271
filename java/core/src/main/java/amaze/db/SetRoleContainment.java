package amaze.db;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What is left on a standby without the extension: SET ROLE, which any code could undo. So SQL that
 * could run another role's code is refused.
 *
 * <p>The catalog can change after it has been read. A session with power over the server itself is
 * therefore refused altogether, unless there is no role that could gain from that.
 */
final class SetRoleContainment implements Containment {
  private static final String INSTALL =
      "Install the extension amaze on the primary and connect as a superuser, or run amaze on the primary.";

  private final Session session;
  private final Database database;
  private final ExecutionRolePolicy.CodeOwners unsafe;
  private final Map<String, Boolean> becomable = new HashMap<>();

  SetRoleContainment(Session session) {
    this.session = session;
    this.database = session.database();
    if (database.row(sql("has-power-to-lose.sql")).isTrue("has")) {
      throw new AmazeException(
          SqlState.MISSING_PREREQUISITE,
          "this server is a standby, where only the extension amaze can keep other roles' code from the rights of "
              + Phrases.quoted(session.role()),
          "Create or update the extension on the primary, and connect as a superuser."
              + " Or connect as a role that can only read, such as a member of pg_monitor and pg_read_all_data.");
    }
    this.unsafe = ExecutionRolePolicy.CodeOwners.read(database, session.role(), true);
  }

  @Override
  public Optional<String> run(Task task) {
    String prepared = task.prepared().orElse("");
    if (!unsafe.in(() -> prepared + "\n" + task.query()).isEmpty()) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          "it could run another role's code, which only the extension can contain on a standby",
          INSTALL);
    }
    if (Tokens.of(prepared).list().stream().anyMatch(token -> token.is(";"))) {
      throw new AmazeException(SqlState.SYNTAX, "it is more than one statement", null);
    }
    ObjectNode json =
        Json.object()
            .put("role", canBecome(task.role()) ? task.role() : session.role())
            .put("preparation", task.prepared().orElse(null))
            .put("query", task.query())
            .put("what_if", task.whatIf().orElse(null))
            .put("uncaught", task.locate());
    json.set(
        "settings", task.settings().deepCopy().remove(List.of("role", "session_authorization")));
    session.set(Map.of("amaze_sandbox.task", json.toString()));
    database.change(sql("set-role.sql"));
    JsonNode answer =
        database.row("SELECT current_setting('amaze_sandbox.task') AS answer").json("answer");
    if (answer.hasNonNull("state")) {
      throw AmazeException.ofStatement(
          answer.path("state").asText(), answer.path("message").asText(), -1);
    }
    return Optional.ofNullable(answer.path("result").textValue());
  }

  @Override
  public boolean canBecome(String role) {
    String membership = session.version() < 16 ? "MEMBER" : "SET";
    return becomable.computeIfAbsent(
        role,
        any ->
            session.hasRightsOf(session.role(), role)
                && database.exists("SELECT WHERE pg_has_role(?::name, ?::text)", role, membership));
  }

  private static String sql(String file) {
    return Resources.sql(SetRoleContainment.class, file);
  }
}
