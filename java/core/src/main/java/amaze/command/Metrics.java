package amaze.command;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Arguments;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** "amaze metrics": a row for each sample of a gauge. It reads the history, and plans nothing. */
final class Metrics implements Command {
  private static final String COLUMNS = "metric labels value help";
  private static final String GRANTS =
      "GRANT USAGE ON SCHEMA amaze TO %1$s; GRANT SELECT ON amaze.status, amaze.held, amaze.indexes, amaze.nights TO %1$s;";

  Metrics(Arguments arguments) {
    arguments.options();
  }

  /** One database that fails must not silence the alerts of the others. */
  static Result ofCluster(JsonNode request, AllDatabases.Host host, EventListener events) {
    Engine.check(request);
    List<ObjectNode> rows = new ArrayList<>();
    ObjectNode list = Json.object().put("command", "databases");
    for (ObjectNode database : host.execute(list, Optional.empty(), events).rows()) {
      String name = database.path("name").asText();
      try {
        if (database.path("open").asBoolean()) {
          rows.addAll(host.execute(request, Optional.of(name), events).rows());
        }
      } catch (AmazeException failure) {
        events.warning(failure.reworded(why -> "database " + Phrases.quoted(name) + ": " + why));
        rows.add(up(name, false));
      }
    }
    return Result.of(COLUMNS, rows);
  }

  @Override
  public Result run(Session session, EventListener events) {
    Database database = session.database();
    Row own = database.row("SELECT current_database() AS name, quote_ident(current_user) AS role");
    String name = own.text("name");
    Row history = database.row(Resources.sql(Metrics.class, "metrics-access.sql"));
    List<ObjectNode> rows = new ArrayList<>();
    rows.add(up(name, true));
    rows.add(
        flag(
            name,
            "history_present",
            "Whether the database keeps amaze's history.",
            history.isTrue("present")));
    if (history.isTrue("present")) {
      for (Row row : samples(database, history, own.text("role"))) {
        ObjectNode sample =
            sample(name, row.text("metric"), row.text("help"), new BigDecimal(row.text("value")));
        sample.withObjectProperty("labels").setAll((ObjectNode) row.json("labels"));
        rows.add(sample);
      }
    }
    return Result.of(COLUMNS, rows);
  }

  private static List<Row> samples(Database database, Row history, String role) {
    if (!history.isTrue("trusted")) {
      throw new AmazeException(
          SqlState.NO_PRIVILEGE,
          "the history in schema \"amaze\" belongs to a role that lacks this one's rights",
          "Connect as its owner, or as a role that owns nothing and is a member of no role but pg_monitor.");
    }
    if (!history.isTrue("is_current")) {
      throw new AmazeException(
          SqlState.MISSING_PREREQUISITE,
          "the history is from an earlier amaze",
          "Run ALTER EXTENSION amaze UPDATE, or \"amaze init\" where there is no extension.");
    }
    try {
      return database.query(Resources.sql(Metrics.class, "metrics.sql"));
    } catch (AmazeException failure) {
      throw failure.is(SqlState.NO_PRIVILEGE) ? failure.withHint(GRANTS.formatted(role)) : failure;
    }
  }

  private static ObjectNode up(String database, boolean read) {
    return flag(database, "up", "Whether amaze could read the database.", read);
  }

  private static ObjectNode flag(String database, String metric, String help, boolean value) {
    return sample(database, metric, help, value ? BigDecimal.ONE : BigDecimal.ZERO);
  }

  private static ObjectNode sample(String database, String metric, String help, BigDecimal value) {
    ObjectNode row = Json.object().put("metric", "amaze_" + metric).put("help", help);
    row.putObject("labels").put("database", database);
    return row.put("value", value);
  }
}
