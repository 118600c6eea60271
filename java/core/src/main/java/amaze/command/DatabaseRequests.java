package amaze.command;

import amaze.apply.MaintenanceWindow;
import amaze.pipeline.AdviceOptions;
import amaze.spi.Deadline;
import amaze.text.Arguments;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes each database's requests out of the one that was given for all. */
final class DatabaseRequests {
  static final String ONLY = "databases";
  static final String SKIPPED = "skip_databases";

  private final ObjectNode request;
  private final Arguments given;

  /** A window that is a length opens once, and not anew for each database. */
  private final Optional<Deadline> closing;

  /** Throws if an argument is wrong, before any connection is made. */
  DatabaseRequests(JsonNode whole) {
    request = (ObjectNode) whole.deepCopy();
    given = new Arguments(whole.at("/arguments/options"));
    if (request.at("/arguments/options") instanceof ObjectNode options) {
      options.remove(List.of(ONLY, SKIPPED));
    }
    Engine.check(request);
    closing =
        given
            .text("window")
            .map(MaintenanceWindow::parse)
            .filter(window -> window.opens().isEmpty())
            .map(window -> Deadline.after(window.length()));
  }

  Arguments arguments() {
    return new Arguments(request.path("arguments"));
  }

  Arguments options() {
    return given;
  }

  boolean tunes() {
    return request.path("command").asText().equals("tune");
  }

  ObjectNode list() {
    return Json.object().put("command", "databases");
  }

  ObjectNode inventory() {
    ObjectNode inventory = Json.object().put("command", "inventory");
    inventory.putObject("arguments").set("options", given.json());
    return inventory;
  }

  /**
   * amaze's own search answers it, so that nothing is built to be timed and no model is paid twice.
   */
  ObjectNode demand(ClusterDatabase database, long budget) {
    ObjectNode demand = within(database, budget);
    demand.put("command", tunes() ? "tune_demand" : "recommend_demand").remove("llm");
    demand.withObjectProperty("arguments").remove("advisor");
    ObjectNode options = demand.withObject("/arguments/options");
    if (!tunes()) {
      options.retain(AdviceOptions.NAMES);
    }
    return demand;
  }

  /**
   * The request itself, with this budget and with the names and statements that are this
   * database's.
   */
  ObjectNode within(ClusterDatabase database, long budget) {
    ObjectNode own = request.deepCopy();
    ObjectNode arguments = own.withObjectProperty("arguments").put("budget", budget + " bytes");
    ObjectNode options = arguments.withObjectProperty("options");
    database.inventory().path("options").forEachEntry(options::set);
    closing.ifPresent(
        end -> options.put("window", Math.max(1, end.remaining().toMillis()) + " ms"));
    if (arguments.get("statements") instanceof ArrayNode statements) {
      Set<String> names = Set.copyOf(List.of("", database.name(), "OID " + database.oid()));
      statements.removeIf(each -> !names.contains(each.path("database").asText("")));
    }
    return own;
  }
}
