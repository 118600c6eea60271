package amaze.history;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The finished runs, in schema amaze. A role sees its own and those of roles whose rights it has.
 */
public final class History {
  private static final int FORMAT = 4;

  /** The tables that hold a run's details. */
  public enum Part {
    INDEXES("run_indexes"),
    HELD("held_indexes"),
    EXISTING("run_existing_indexes"),
    STATEMENTS("run_statements"),
    STEPS("run_steps");

    private final String table;

    Part(String table) {
      this.table = table;
    }
  }

  /** What "amaze init" has found to do. */
  public enum Preparation {
    CREATED,
    MIGRATED,
    CURRENT
  }

  private final Session session;
  private final Database database;
  private final long format;
  private final boolean inExtension;

  private History(Session session, long format, boolean inExtension) {
    this.format = format;
    this.inExtension = inExtension;
    this.session = session;
    this.database = session.database();
  }

  /** The history, or an error that says why there is none to use. */
  public static History open(Session session) {
    Row state = state(session);
    if (!state.isTrue("present")) {
      throw new AmazeException(
          SqlState.UNDEFINED_OBJECT,
          "this database keeps no history of amaze's runs and workloads",
          "Run \"amaze init\" or CREATE EXTENSION amaze CASCADE.");
    }
    // Its triggers and views would run with this session's rights.
    if (!state.isTrue("trusted")) {
      throw new AmazeException(
          SqlState.NO_PRIVILEGE,
          "the history in schema \"amaze\" belongs to a role that lacks this one's rights",
          "Connect as its owner, or give the schema and its tables to this role.");
    }
    if (!state.isTrue("usable")) {
      throw new AmazeException(
          SqlState.NO_PRIVILEGE,
          "permission denied for the history in schema \"amaze\"",
          "Use the SQL functions, or connect as the history's owner.");
    }
    // A later format can be used for as long as it has only added things, which "version" tells.
    Row stated = session.database().row("SELECT * FROM amaze.history_format");
    if (stated.optional("revision").isEmpty()) {
      throw new AmazeException(
          SqlState.MISSING_PREREQUISITE,
          "the schema \"amaze\" holds a history that no release of amaze has written",
          "Rename or drop that schema.");
    }
    long format = stated.integer("revision");
    if (stated.integer("version") > FORMAT) {
      throw new AmazeException(
          SqlState.MISSING_PREREQUISITE,
          "the history has format " + format + ", which is from a later amaze",
          "Upgrade this installation of amaze.");
    }
    return new History(session, format, state.isTrue("in_extension"));
  }

  /** Reads what a run can do without. It is none where there is no history that can be used. */
  public static <T> Optional<T> ifUsable(Session session, Function<History, T> read) {
    return AmazeException.attempt(() -> read.apply(open(session)));
  }

  /** Makes the schema, or brings it to the current format. */
  public static Preparation prepare(Session session) {
    if (!state(session).isTrue("present")) {
      create(session);
      return Preparation.CREATED;
    }
    History history = open(session);
    if (history.isCurrent()) {
      return Preparation.CURRENT;
    }
    history.requireBuilds();
    return Preparation.MIGRATED;
  }

  /** False for the history of version 0.3.0, which serves all commands that change no index. */
  public boolean isCurrent() {
    return format >= FORMAT;
  }

  /**
   * A history that "amaze init" made is updated here, so that a scheduled command goes on working.
   */
  public void requireBuilds() {
    if (isCurrent()) {
      return;
    }
    // Tables that are added from outside would be no part of the extension.
    if (inExtension) {
      throw new AmazeException(
          SqlState.MISSING_PREREQUISITE,
          "the history has format " + format + ", and this command needs format " + FORMAT,
          "Run ALTER EXTENSION amaze UPDATE.");
    }
    try {
      runScript(session, "history-from-3.sql");
    } catch (AmazeException failure) {
      throw new AmazeException(
          failure.sqlState(),
          "could not update the history: " + failure.message(),
          "Connect to the primary as the history's owner.");
    }
  }

  private static void create(Session session) {
    try {
      runScript(session, "history-tables.sql");
    } catch (AmazeException failure) {
      throw new AmazeException(
          failure.sqlState(),
          "could not create the history: " + failure.message(),
          failure.is(SqlState.DUPLICATE_SCHEMA)
              ? "amaze needs that name for itself. Rename the schema, or do without history."
              : "Connect to the primary as a role that may create schemas in this database.");
    }
  }

  /** The tables and then the views, in one block so that it is all or nothing. */
  private static void runScript(Session session, String tables) {
    String script =
        Resources.sql(History.class, tables) + Resources.sql(History.class, "history-views.sql");
    session.database().change("DO $history$ BEGIN " + script + " END $history$");
  }

  /** Stores a run whole or not at all, and gives its id. */
  public long store(RunRecord record) {
    long id = database.row("SELECT nextval('amaze.runs_run_id_seq') AS id").integer("id");
    database.change(
        Resources.sql(History.class, "store.sql"),
        record.run().deepCopy().put("run_id", id),
        ranked(id, record.indexes()),
        ranked(id, record.statements()),
        ranked(id, record.steps()));
    return id;
  }

  /**
   * Stores the indexes that a tuning run may not build without approval.
   *
   * @param current whether these replace the caller's earlier rows in amaze.held
   */
  public void storeHeld(long id, List<ObjectNode> rows, boolean current) {
    ArrayNode held = ranked(id, rows);
    held.forEach(row -> ((ObjectNode) row).put("is_current", current));
    database.change(
        Resources.sql(History.class, "store-held.sql"), current, session.caller().role(), held);
  }

  /** Stores what a run says of the indexes that exist. Without these rows it drops nothing. */
  public void storeExisting(long id, List<ObjectNode> rows) {
    database.change(
        "INSERT INTO amaze.run_existing_indexes SELECT * FROM json_populate_recordset(NULL::amaze.run_existing_indexes, ?::json)",
        ranked(id, rows));
  }

  /** The row of amaze.runs of a run, or of the caller's latest. */
  public ObjectNode run(Optional<Long> runId) {
    long id = runId.map(this::visible).orElseGet(this::latest);
    return (ObjectNode)
        database
            .row("SELECT to_json(run) AS json FROM amaze.runs run WHERE run_id = ?::bigint", id)
            .json("json");
  }

  /** One part of a run, or of the caller's latest. */
  public List<ObjectNode> read(Part part, Optional<Long> runId) {
    String table = "amaze." + part.table;
    long id = runId.map(this::visible).orElseGet(this::latest);
    return database
        .query(
            "SELECT to_json(part) AS json FROM "
                + table
                + " part WHERE run_id = ?::bigint ORDER BY rank",
            id)
        .stream()
        .map(row -> (ObjectNode) row.json("json"))
        .map(row -> part == Part.STATEMENTS ? RunRecord.withoutLiterals(row) : row)
        .toList();
  }

  private long latest() {
    return database
        .row(
            "SELECT max(run_id) AS id FROM amaze.runs WHERE role_name = ?::text",
            session.caller().role())
        .optional("id")
        .map(Long::parseLong)
        .orElseThrow(
            () ->
                new AmazeException(
                    SqlState.UNDEFINED_OBJECT,
                    "you have no finished run yet",
                    "Call amaze_recommend() first."));
  }

  private long visible(long id) {
    String caller = session.caller().role();
    boolean visible =
        database.query("SELECT role_name FROM amaze.runs WHERE run_id = ?::bigint", id).stream()
            .anyMatch(row -> session.hasRightsOf(caller, row.text("role_name")));
    if (!visible) {
      throw new AmazeException(
          SqlState.UNDEFINED_OBJECT,
          "run " + id + " does not exist, or is another role's",
          "Take the run_id of a row of amaze_recommend(), called by you or by a role that you are a member of.");
    }
    return id;
  }

  private static Row state(Session session) {
    return session.database().row(Resources.sql(History.class, "state.sql"));
  }

  private static ArrayNode ranked(long id, List<ObjectNode> rows) {
    ArrayNode ranked = Json.array();
    rows.forEach(
        row -> ranked.add(row.deepCopy().put("run_id", id).put("rank", ranked.size() + 1)));
    return ranked;
  }
}
