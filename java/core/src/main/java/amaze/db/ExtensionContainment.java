package amaze.db;

import amaze.spi.AmazeException;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;

/**
 * Containment by the extension's statement.c, in a security-restricted operation. It creates
 * nothing, so it works on a standby.
 */
record ExtensionContainment(Database database) implements Containment {
  /** It is not for a session that is no superuser's, nor before the extension has been updated. */
  static boolean isAvailable(Session session) {
    return session.hasLibrary()
        && session
            .database()
            .exists(
                "SELECT FROM pg_proc WHERE oid = to_regprocedure('amaze.run_contained(text)')"
                    + " AND probin = '$libdir/amaze'");
  }

  @Override
  public Optional<String> run(Task task) {
    ObjectNode statement =
        Json.object()
            .put("sql", task.query())
            .put("role", task.role())
            .put("what_if", task.whatIf().orElse(null))
            .put("prepare", task.prepared().orElse(null));
    ArrayNode pairs = statement.putArray("settings");
    task.settings().forEachEntry((name, value) -> pairs.add(name).add(value.asText()));
    JsonNode answer =
        database.row("SELECT amaze.run_contained(?::text) AS answer", statement).json("answer");
    if (!answer.isArray()) {
      throw AmazeException.ofStatement(
          answer.path("sqlstate").asText(),
          answer.path("message").asText(),
          answer.path("position").asInt() - 1);
    }
    return answer.path(0).valueStream().map(JsonNode::asText).findFirst();
  }

  @Override
  public boolean canBecome(String role) {
    return true;
  }
}
