package amaze.snapshot;

import amaze.db.Caller;
import amaze.db.ConnectionRequest;
import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Sandbox;
import amaze.db.ServerConnection;
import amaze.db.Session;
import amaze.db.replica.PlanningServers;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** An empty database that holds a snapshot until it is closed, and plans as production does. */
public final class ScratchDatabase implements AutoCloseable {
  private static final String ANOTHER =
      "Name an empty database on a server of no value, such as a CI job's, as a superuser. Or name none, and amaze starts a server.";

  private final Function<ConnectionRequest, ServerConnection> links;
  private final JsonNode snapshot;
  private final Session loader;
  private final Database database;
  private final OwnerRole owner;
  private final RelationFiles files;
  private final Map<String, String> settings = new TreeMap<>();
  private String searchPath;
  private boolean isSized;

  private ScratchDatabase(Function<ConnectionRequest, ServerConnection> links, JsonNode snapshot) {
    this.links = links;
    this.snapshot = snapshot;
    loader = new Session(links, Optional.empty());
    database = loader.database();
    String oid =
        database.row("SELECT oid FROM pg_database WHERE datname = current_database()").text("oid");
    owner = new OwnerRole(database, "amaze_snapshot_" + oid);
    files = new RelationFiles(loader, owner);
    searchPath = snapshot.path("search_path").asText("public");
  }

  /** Refuses a database that is not empty, or that would plan otherwise than production. */
  public static ScratchDatabase load(
      Function<ConnectionRequest, ServerConnection> links,
      JsonNode snapshot,
      EventListener events) {
    ScratchDatabase scratch = new ScratchDatabase(links, snapshot);
    scratch.claim();
    try {
      scratch.requireFit(events);
      scratch.fill(events);
      return scratch;
    } catch (AmazeException failure) {
      AmazeException.attempt(scratch::release);
      // The server has refused one of the file's fields.
      throw failure.is(SqlState.DATA_CLASS, "23")
          ? SnapshotFile.damaged("the snapshot", failure.message())
          : failure;
    }
  }

  /**
   * A new session for the engine, with production's settings. Its caller is the owner, who plans
   * every statement. The snapshot's statements take the place of pg_stat_statements in it.
   */
  public Session session() {
    if (!isSized) {
      setSizesAndStatistics();
    }
    return newSession();
  }

  /**
   * Runs one untrusted statement as the owner, in a transaction of its own and on empty tables, and
   * throws its error. CONCURRENTLY is left out. Of its settings only search_path lasts. The next
   * {@link #session} has production's sizes and statistics again.
   */
  public void run(String statement) {
    if (isSized) {
      files.shrinkTables();
      isSized = false;
    }
    Tokens tokens = Tokens.of(statement);
    int at = tokens.find("concurrently");
    String plain =
        at < 0 || at >= tokens.size()
            ? statement
            : tokens.slice(0, at).text() + " " + tokens.from(at + 1).text();
    OwnerRole.Outcome outcome = owner.run(List.of(plain), searchPath).get(0);
    searchPath = outcome.searchPath();
    if (outcome.failure().isPresent()) {
      throw outcome.failure().get();
    }
  }

  /** Installs an extension that gives its users no power over the server, or throws why not. */
  public void createExtension(String name, String schema) {
    new SchemaLoader(owner).createExtension(name, schema);
  }

  /** For reading the catalog as a superuser, also between two statements of {@link #run}. */
  public Database catalog() {
    return database;
  }

  @Override
  public void close() {
    release();
  }

  /** The server would free the lock only some time after the connection has closed. */
  private Row release() {
    empty();
    return database.row("SELECT pg_advisory_unlock_all()");
  }

  private Session newSession() {
    return new Session(
        login -> new ScratchConnection(links.apply(login), snapshot),
        Optional.of(
            new Caller(
                owner.name(),
                OptionalInt.empty(),
                snapshot.path("search_path").asText("public"),
                settings,
                Set.of())));
  }

  private void claim() {
    if (!loader.isSuperuser() || loader.isStandby() || loader.isBorrowed()) {
      throw unfit(
          "only a superuser can load a snapshot, on a primary and without a pooler", ANOTHER);
    }
    // The lock is the database's own, and ends with the session.
    if (!database
        .row("SELECT pg_try_advisory_lock(hashtext('amaze'), hashtext('snapshot')) AS got")
        .isTrue("got")) {
      throw new AmazeException(
          SqlState.OBJECT_IN_USE,
          "another amaze has a snapshot in this database",
          "Give each a database of its own.");
    }
  }

  private void requireFit(EventListener events) {
    loader.set(
        Map.of(
            "statement_timeout",
            "10min",
            "lock_timeout",
            "1min",
            "synchronous_commit",
            "off",
            "check_function_bodies",
            "off",
            "wal_skip_threshold",
            "0"));
    // A run that was killed has left its snapshot.
    empty();
    List<String> occupants =
        database
            .query(sql("occupants.sql"), Quoting.array(SchemaLoader.HARMLESS_EXTENSIONS))
            .stream()
            .map(row -> row.text("name"))
            .toList();
    if (!occupants.isEmpty()) {
      throw unfit(
          "the scratch database is not empty: it has " + String.join(", ", occupants), ANOTHER);
    }
    compareServers(snapshot.path("server"), database.row(sql("server.sql")).json("server"), events);
  }

  private static void compareServers(JsonNode production, JsonNode here, EventListener events) {
    if (!production.path("block_size").equals(here.path("block_size"))) {
      throw unfit(
          "the scratch server has another block size than production",
          "Use the same build of PostgreSQL.");
    }
    String collation = production.path("collation").asText();
    if (isC(collation) != isC(here.path("collation").asText())) {
      throw unfit(
          "production has the collation %s and the scratch database %s, so other indexes would serve LIKE"
              .formatted(
                  Phrases.quoted(collation), Phrases.quoted(here.path("collation").asText())),
          "Create it with: createdb --template template0 --locale "
              + (isC(collation) ? "C" : "C.UTF-8")
              + " NAME");
    }
    if (!production.path("version").equals(here.path("version"))) {
      events.warning(
          "production runs PostgreSQL %d, and the plans are those of PostgreSQL %d"
              .formatted(production.path("version").asInt(), here.path("version").asInt()),
          "Some may differ. Use a scratch server of production's version.");
    }
  }

  public static boolean isC(String collation) {
    return collation.equals("C") || collation.equals("POSIX");
  }

  private void fill(EventListener events) {
    String name = database.row("SELECT quote_ident(current_database()) AS name").text("name");
    database.command(sql("prepare.sql").replace(":owner", owner.name()).replace(":database", name));
    new SchemaLoader(owner).load(snapshot, events);
    for (List<JsonNode> batch : SchemaLoader.batches(Json.elements(snapshot.path("relations")))) {
      database.change(sql("bind.sql"), Json.array().addAll(batch), owner.name());
    }
    for (String setting : PlanningServers.plannerSettings(loader).keySet()) {
      JsonNode value = snapshot.path("settings").path(setting);
      // Set for one statement, to see whether this server knows the value.
      if (value.isTextual()
          && AmazeException.attempt(
                  () -> database.row("SELECT set_config(?, ?, true)", setting, value.asText()))
              .isPresent()) {
        settings.put(setting, value.asText());
      }
    }
    setSizesAndStatistics();
    if (!snapshot.path("extended_statistics").isEmpty()) {
      new ExtendedStatisticsLoader(loader).load(snapshot, new Sandbox(newSession()));
    }
  }

  private void setSizesAndStatistics() {
    database.command(sql("statistics.sql").replace(":types", sql("types.sql")));
    files.grow(() -> new Sandbox(newSession()));
    isSized = true;
  }

  /** Drops what a snapshot has brought, a few tables at a time for want of locks. */
  private void empty() {
    if (!database.exists("SELECT FROM pg_roles WHERE rolname = ?::name", owner.name())) {
      return;
    }
    database.change(
        "SELECT lo_unlink(l.oid) FROM pg_largeobject_metadata l JOIN pg_class c USING (oid) WHERE relowner = ?::regrole",
        owner.name());
    List<Row> tables =
        database.query(
            "SELECT oid::regclass AS name FROM pg_class WHERE relowner = ?::regrole AND relkind = 'r'",
            owner.name());
    for (List<Row> batch : SchemaLoader.batches(tables)) {
      database.command(
          "DROP TABLE IF EXISTS "
              + String.join(", ", batch.stream().map(row -> row.text("name")).toList())
              + " CASCADE");
    }
    StringBuilder drop = new StringBuilder();
    for (Row extension :
        database.query("SELECT quote_ident(name) AS name FROM amaze_snapshot.extensions")) {
      drop.append("DROP EXTENSION IF EXISTS ").append(extension.text("name")).append(" CASCADE; ");
    }
    database.command(
        drop
            + "DROP OWNED BY %1$s CASCADE; DROP SCHEMA amaze_snapshot CASCADE; DROP ROLE %1$s"
                .formatted(owner.name()));
  }

  private static AmazeException unfit(String message, String hint) {
    return new AmazeException(SqlState.MISSING_PREREQUISITE, message, hint);
  }

  static String sql(String file) {
    return Resources.sql(ScratchDatabase.class, file);
  }
}
