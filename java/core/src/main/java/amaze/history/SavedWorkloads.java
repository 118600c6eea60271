package amaze.history;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.NormalisedText;
import amaze.text.Digest;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.text.Resources;
import amaze.workload.StatStatementsSnapshot;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The saved workloads. Each role has names of its own and saves only to those, so that nobody can
 * collect another role's statements by taking a name first. It may read and drop the workloads of
 * roles whose rights it has.
 */
public final class SavedWorkloads {
  /** Far beyond any real statement, and low enough for sums to fit a bigint. */
  public static final long MOST_CALLS = 1_000_000_000_000L;

  private static final int ATTEMPTS = 5;

  /** NOT NULL is how save-workload.sql refuses counters that another save has overtaken. */
  private static final String[] CONFLICTS = {"23502", SqlState.LOCK_NOT_AVAILABLE};

  private final Session session;
  private final Database database;
  private final String caller;

  /** Fails where there is no history. */
  public SavedWorkloads(Session session) {
    this.session = session;
    this.database = session.database();
    this.caller = session.caller().role();
    History.open(session);
  }

  /** A summary of each one that the caller may read. */
  public List<ObjectNode> list() {
    return guarded("read", () -> database.query(Resources.sql(History.class, "workloads.sql")))
        .stream()
        .filter(row -> session.hasRightsOf(caller, row.text("owner")))
        .map(SavedWorkloads::summary)
        .toList();
  }

  /** The summary of the caller's own workload of that name, or else of the only one it may read. */
  public ObjectNode find(String name) {
    return find(name, list());
  }

  /** The statements of one workload, or the sum of several whose names have commas between them. */
  public SavedWorkload read(String names) {
    List<ObjectNode> visible = list();
    List<String> each =
        visible.stream().anyMatch(summary -> isNamed(summary, names))
            ? List.of(names)
            : List.of(names.split(",", -1)).stream().map(String::strip).distinct().toList();
    return SavedWorkload.read(session, each.stream().map(name -> find(name, visible)).toList());
  }

  /** Adds what has been counted since the last save from that source, and says how many calls. */
  public long save(String name, StatStatementsSnapshot snapshot) {
    return retrying(
        () -> {
          Optional<Row> last = source(name, snapshot.source());
          StatStatementsSnapshot earlier =
              new StatStatementsSnapshot(
                  last.map(row -> (ObjectNode) row.json("counters")).orElseGet(Json::object));
          if (!snapshot.isAfter(earlier)) {
            return 0L;
          }
          ObjectNode source =
              Json.object()
                  .put("source", snapshot.source())
                  .put("server", snapshot.server())
                  .put("revision", last.map(row -> row.integer("revision")).orElse(0L) + 1)
                  .set("counters", snapshot.withoutTexts(earlier).json());
          return store(name, Json.array().add(source), snapshot.since(earlier), true);
        });
  }

  /**
   * Adds what files hold, unless the very same was saved under this name before. A statement's
   * example counts for that, but is not stored.
   */
  public long saveOnce(String name, List<JsonNode> statements) {
    String digest = Digest.of(statements.toString());
    ObjectNode source =
        Json.object().put("source", digest).put("revision", 1).set("counters", Json.object());
    return retrying(
        () ->
            source(name, digest).isPresent()
                ? 0L
                : store(name, Json.array().add(source), statements, false));
  }

  public long add(String name, List<JsonNode> statements) {
    return retrying(() -> store(name, Json.array(), statements, false));
  }

  /** Gives the summary of what is gone. */
  public ObjectNode drop(String name) {
    ObjectNode summary = find(name);
    return guarded(
        "drop",
        () -> {
          database.change(
              "DELETE FROM amaze.workloads WHERE owner_name = ?::text AND name = ?::text",
              summary.path("owner").asText(),
              name);
          return summary;
        });
  }

  private ObjectNode find(String name, List<ObjectNode> visible) {
    List<ObjectNode> named = visible.stream().filter(summary -> isNamed(summary, name)).toList();
    if (named.isEmpty()) {
      throw new AmazeException(
          SqlState.UNDEFINED_OBJECT,
          "there is no saved workload " + Phrases.quoted(name),
          visible.isEmpty()
              ? "Save one with amaze_workload_save or \"amaze workload save\", or pass the statements as queries."
              : "Those that you may read are " + some(visible, "workload") + ".");
    }
    return named.stream()
        .filter(summary -> named.size() == 1 || summary.path("owner").asText().equals(caller))
        .findFirst()
        .orElseThrow(
            () ->
                AmazeException.invalid(
                    "several roles have a saved workload " + Phrases.quoted(name),
                    "Call as the one that you mean: " + some(named, "owner") + "."));
  }

  private Optional<Row> source(String name, String source) {
    return database
        .query(
            "SELECT revision, counters FROM amaze.workload_sources"
                + " WHERE owner_name = ?::text AND name = ?::text AND source = ?::text",
            caller,
            name,
            source)
        .stream()
        .findFirst();
  }

  private long store(
      String name, ArrayNode sources, List<? extends JsonNode> statements, boolean recorded) {
    Map<String, SavedStatement> merged = new LinkedHashMap<>();
    for (JsonNode given : statements) {
      SavedStatement statement = SavedStatement.of(given, recorded, caller);
      merged.merge(statement.digest(), statement, SavedStatement::plus);
    }
    ArrayNode rows = Json.array();
    merged.values().forEach(statement -> rows.add(statement.row()));
    SavedWorkload.forEachBatch(database, caller, name, this::removeValues);
    database.change(Resources.sql(History.class, "save-workload.sql"), caller, name, sources, rows);
    return rows.valueStream().mapToLong(row -> row.path("calls").asLong()).sum();
  }

  /** Version 0.3.0 stored the literals of some recorded statements, and real calls from logs. */
  private void removeValues(List<SavedStatement> statements) {
    ArrayNode changed = Json.array();
    for (SavedStatement statement : statements) {
      ObjectNode row = statement.row();
      statement
          .normalised()
          .map(NormalisedText::text)
          .filter(text -> row.hasNonNull("example") || !text.equals(row.path("query").asText()))
          .ifPresent(text -> changed.add(row.put("query", text)));
    }
    if (!changed.isEmpty()) {
      database.change(Resources.sql(History.class, "normalise-workload.sql"), changed);
    }
  }

  private static long retrying(Supplier<Long> save) {
    for (int attempt = 1; ; attempt++) {
      try {
        return guarded("save", save);
      } catch (AmazeException failure) {
        if (attempt == ATTEMPTS || !failure.is(CONFLICTS)) {
          throw failure;
        }
      }
    }
  }

  private static <T> T guarded(String verb, Supplier<T> work) {
    try {
      return work.get();
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      throw new AmazeException(
          failure.sqlState(),
          "could not " + verb + " the workload: " + failure.message(),
          failure.hint().orElseGet(() -> hint(failure)));
    }
  }

  private static String hint(AmazeException failure) {
    if (failure.is(CONFLICTS) || failure.is("40")) {
      return "Another transaction is changing it. If that is yours, COMMIT first. Then try again.";
    }
    if (failure.is(SqlState.DATA_CLASS)) {
      return "Leave out the statements that this database's encoding cannot hold.";
    }
    return "Connect to the primary as the history's owner. \"amaze workload save --from\" reads a replica.";
  }

  private static ObjectNode summary(Row row) {
    return Json.object()
        .put("workload", row.text("workload"))
        .put("statements", row.integer("statements"))
        .put("calls", row.integer("calls"))
        .put("total_ms", row.optional("total_ms").map(Double::valueOf).orElse(null))
        .put("owner", row.text("owner"))
        .put("created_at", row.text("created_at"))
        .put("saved_at", row.text("saved_at"));
  }

  private static boolean isNamed(ObjectNode summary, String name) {
    return summary.path("workload").asText().equals(name);
  }

  private static String some(List<ObjectNode> summaries, String column) {
    return Phrases.some(
        summaries.stream()
            .map(summary -> Phrases.quoted(summary.path(column).asText()))
            .distinct()
            .toList(),
        10);
  }
}
