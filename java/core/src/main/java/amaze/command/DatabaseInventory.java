package amaze.command;

import amaze.apply.Approvals;
import amaze.apply.BuildStore;
import amaze.db.Row;
import amaze.db.Session;
import amaze.history.History;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Arguments;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/**
 * What {@link AllDatabases} must know of a database before any search. Its one row has:
 *
 * <pre>
 * tables     the bytes of its tables
 * has_tables whether any of them is no extension's
 * owned      the bytes of amaze's indexes, unless the history cannot be read
 * division   the latest that a tuning run has recorded here, and divided_at, when that was
 * options    for each of {@link #NAMING}, the names that this database has
 * </pre>
 */
final class DatabaseInventory implements Command {
  /** The options that name tables or columns. */
  static final List<String> NAMING = List.of("tables", "skip_tables", "approve");

  /**
   * The argument of a tuning run that holds each database's part of the budget, and its tables'
   * size.
   */
  static final String DIVISION = "division";

  private static final String LAST_DIVISION =
      "SELECT arguments -> 'division' AS division, extract(epoch FROM started_at) AS at FROM amaze.nights"
          + " WHERE arguments -> 'division' IS NOT NULL ORDER BY night_id DESC LIMIT 1";

  private final Arguments options;

  DatabaseInventory(Arguments arguments) {
    options = new Arguments(arguments.json().path("options"));
  }

  /** A row for each database of the cluster that is no template. */
  static Result list(Session session, EventListener events) {
    return Result.of(
        "name oid open",
        session.database().query(Resources.sql(DatabaseInventory.class, "databases.sql")).stream()
            .map(row -> (ObjectNode) row.json("database"))
            .toList());
  }

  @Override
  public Result run(Session session, EventListener events) {
    Row state = session.database().row(Resources.sql(DatabaseInventory.class, "inventory.sql"));
    ObjectNode row = Json.object().put("has_tables", state.isTrue("has_tables")).put("owned", 0);
    if (state.isTrue("has_history")) {
      row.remove("owned");
      History.ifUsable(session, any -> addHistory(session, row));
    }
    if (state.isTrue("has_tables")) {
      DatabaseContext server = DatabaseContext.of(session);
      row.put("tables", server.catalog().sizeOfTables().value());
      ObjectNode known = row.putObject("options");
      for (String option : NAMING) {
        options
            .texts(option)
            .ifPresent(names -> addKnown(option, names, known.putArray(option), server));
      }
    }
    return Result.of("tables has_tables owned division divided_at options", List.of(row));
  }

  private static ObjectNode addHistory(Session session, ObjectNode row) {
    row.put("owned", new BuildStore(session, true).sizeOf(any -> true).value());
    session
        .database()
        .first(LAST_DIVISION)
        .ifPresent(
            last -> row.put("divided_at", last.number("at")).set(DIVISION, last.json(DIVISION)));
    return row;
  }

  /** Any other failure is the database's, so that a locked table does not lose its protection. */
  private static void addKnown(
      String option, List<String> names, ArrayNode known, DatabaseContext server) {
    for (String name : names) {
      try {
        if (option.equals("approve")) {
          Approvals.parse(List.of(name), server);
        } else {
          server.catalog().named(name);
        }
        known.add(name);
      } catch (AmazeException failure) {
        if (!failure.is(
            SqlState.UNDEFINED_TABLE, SqlState.UNDEFINED_SCHEMA, SqlState.INVALID_PARAMETER)) {
          throw failure.reworded(why -> option + ": " + why);
        }
      }
    }
  }
}
