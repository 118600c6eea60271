package amaze.db;

import amaze.db.replica.PlanningServers;
import amaze.db.replica.Replicas;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.sql.ValueFilter;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;

/** The engine's connection, set up so that it neither disturbs the server nor is misled. */
public final class Session implements AutoCloseable {
  public static final Duration STATEMENT_TIMEOUT = Duration.ofSeconds(20);

  /** HypoPG has about 2,500 identifiers of its own. For more indexes it must take real OIDs. */
  public static final int HYPOPG_IDENTIFIERS = 2_000;

  private static final String SET_ALL =
      "SELECT pg_catalog.count(pg_catalog.set_config(key, value, ?::boolean))"
          + " FROM pg_catalog.json_each_text(?::pg_catalog.json)";

  private static final String HAS_RIGHTS =
      "SELECT 1 FROM pg_roles one LEFT JOIN pg_roles other ON other.rolname = ?::name"
          + " WHERE one.rolname = ?::name"
          + " AND (one.rolsuper OR (NOT other.rolsuper AND pg_has_role(one.oid, other.oid, 'USAGE')))";

  private final Function<ConnectionRequest, ServerConnection> links;
  private final ServerConnection link;
  private final Database database;
  private final Caller caller;
  private final Row facts;
  private final boolean hasLibrary;
  private final Samples samples;
  private final Map<List<String>, Boolean> rights = new HashMap<>();
  private final Map<String, Boolean> roles = new HashMap<>();
  private final List<String> cleanUps = new ArrayList<>();
  private List<Prerequisite> prerequisites = List.of();
  private Replicas replicas = Replicas.none(this);
  private PlanningServers planningServers = PlanningServers.own(this);

  /** With no caller, the engine works for the role that the connection has. */
  public Session(Function<ConnectionRequest, ServerConnection> links, Optional<Caller> caller) {
    this.links = links;
    this.link = links.apply(ConnectionRequest.USUAL);
    this.database = new Database(link);
    this.samples = new Samples(link.snapshot());
    stopTracking();
    Row own =
        database.row(
            "SELECT current_user AS role, pg_catalog.current_setting('search_path') AS path");
    Caller self =
        new Caller(own.text("role"), OptionalInt.empty(), own.text("path"), Map.of(), Set.of());
    this.caller = caller.orElse(self);
    set(SessionSettings.safe());
    facts = database.row(Resources.sql(Session.class, "session.sql"));
    database.knowExtensions(facts.json("extensions").propertyStream().map(Map.Entry::getKey));
    set(SessionSettings.quiet(this, facts));
    set(this.caller.settings());
    this.caller.pid().ifPresent(this::checkCaller);
    hasLibrary =
        isSuperuser() && (!schemaOf("amaze").isEmpty() || snapshot().isPresent()) && loadLibrary();
  }

  /**
   * One more session like this one. There is none in a borrowed session, where the server is short
   * of connections, or where the login fails or leads to another server.
   */
  public Optional<Session> companion() {
    if (link.isBorrowed() || !room().isTrue("room")) {
      return Optional.empty();
    }
    try {
      return Optional.of(another());
    } catch (AmazeException failure) {
      return Optional.empty();
    }
  }

  /** One more session like this one, for work that cannot do without. */
  public Session another() {
    Session other = new Session(links, Optional.of(caller));
    if (other.link.isBorrowed() || !other.room().text("started").equals(room().text("started"))) {
      throw new AmazeException(
          SqlState.CANNOT_CONNECT,
          "a second connection has reached another server, or a pooler",
          "Name one host: the primary itself.");
    }
    other.disableStatementTracking();
    return other;
  }

  /** A session on another server, for a caller who has no backend there. */
  public Session elsewhere(ConnectionRequest login, Caller whose) {
    if (isInsideBackend()) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          "PL/Java cannot connect to another server",
          "SET amaze.host = 'sidecar'.");
    }
    Caller there =
        new Caller(
            whose.role(), OptionalInt.empty(), whose.searchPath(), whose.settings(), Set.of());
    return new Session(any -> links.apply(login), Optional.of(there));
  }

  /** Only a request's first session has other servers to work with. */
  public void workWith(Replicas counted, PlanningServers planning) {
    replicas = counted;
    planningServers = planning;
  }

  public Replicas replicas() {
    return replicas;
  }

  public PlanningServers planningServers() {
    return planningServers;
  }

  public boolean isStandby() {
    return facts.isTrue("standby");
  }

  /** Throws on a standby, with this reason. */
  public void requirePrimary(String why) {
    if (isStandby()) {
      throw new AmazeException(
          SqlState.MISSING_PREREQUISITE,
          "this server is a standby, and " + why,
          "Run amaze on the primary.");
    }
  }

  /** A bare connection to the same server, which the host closes after the run. */
  public Database logIn(ConnectionRequest login) {
    return new Database(links.apply(login));
  }

  /** Whether it is a caller's or a pool's, and so is in one transaction for the whole run. */
  public boolean isBorrowed() {
    return link.isBorrowed();
  }

  public Database database() {
    return database;
  }

  /** Present in a scratch database, whose tables have production's sizes and no rows. */
  public Optional<JsonNode> snapshot() {
    return link.snapshot();
  }

  /** Present if the caller may learn no value of a table. */
  public Optional<ValueFilter> valueFilter() {
    return link.valueFilter();
  }

  public Samples samples() {
    return samples;
  }

  public Caller caller() {
    return caller;
  }

  /** The role that logged in. */
  public String role() {
    return facts.text("role");
  }

  public boolean isSuperuser() {
    return facts.isTrue("superuser");
  }

  /** Whether it may use the extension's planner hook and, if that is preloaded, its samples. */
  public boolean hasLibrary() {
    return hasLibrary;
  }

  /** The server's major version. */
  public int version() {
    return (int) facts.integer("version");
  }

  public int blockSize() {
    return (int) facts.integer("block_size");
  }

  /** Keeps the statements that amaze plans out of pg_stat_statements, and says whether it could. */
  public boolean disableStatementTracking() {
    if (!facts.isTrue("tracks_nested")) {
      return true;
    }
    database.change(
        Resources.sql(Session.class, "try-stop-tracking.sql")
            .replace(":local", Boolean.toString(link.isBorrowed())));
    return database
        .row("SELECT current_setting('pg_stat_statements.track') = 'none' AS off")
        .isTrue("off");
  }

  /** What amaze needs of the server, met or not. */
  public List<Prerequisite> prerequisites() {
    if (prerequisites.isEmpty()) {
      prerequisites = Prerequisite.ofServer(database);
    }
    return prerequisites;
  }

  /** The quoted schema of hypopg or pg_stat_statements, once the prerequisites are met. */
  public String schemaOf(String extension) {
    return facts.json("extensions").path(extension).asText();
  }

  /** Whether every role may use HypoPG's schema. */
  boolean isHypopgPublic() {
    return facts.isTrue("hypopg_public");
  }

  public boolean exists(String role) {
    return roles.computeIfAbsent(
        role, any -> database.exists("SELECT 1 FROM pg_roles WHERE rolname = ?::name", role));
  }

  /** Whether one role has all the rights of another. A superuser has everybody's. */
  public synchronized boolean hasRightsOf(String role, String other) {
    return rights.computeIfAbsent(
        List.of(role, other), any -> database.exists(HAS_RIGHTS, other, role));
  }

  /** Whether the caller has all the rights of this role. */
  public boolean actsFor(String role) {
    return hasRightsOf(caller.role(), role);
  }

  /** Whether the caller may read the statements of other roles. */
  public boolean seesAllStatements() {
    return actsFor("pg_read_all_stats");
  }

  /** Throws unless the caller has the rights of a table's owner, whose name fills the hint's %s. */
  public void requireOwner(String table, String owner, String hint) {
    if (!actsFor(owner)) {
      String fix = hint.replace("%s", Quoting.name(owner));
      throw new AmazeException(SqlState.NO_PRIVILEGE, "must be owner of table " + table, fix);
    }
  }

  public long pid() {
    return database.row("SELECT pg_backend_pid() AS pid").integer("pid");
  }

  /** The one whose rights all the others have, if there is one. */
  public Optional<String> weakestOf(Collection<String> some) {
    return some.stream()
        .filter(weakest -> some.stream().allMatch(role -> hasRightsOf(role, weakest)))
        .findFirst();
  }

  /**
   * Who runs the expressions of an index that the caller has written: the table's owner, as in a
   * real build, unless that would give the caller more rights.
   */
  public ExecutionRole forExpressionsOf(String owner) {
    return new ExecutionRole(actsFor(owner) ? owner : caller.role(), caller.searchPath());
  }

  /** Whether this is the caller's own backend. */
  public boolean isInsideBackend() {
    return ownContainment().isPresent();
  }

  /** Names a statement that undoes something, should the session live on after the run. */
  public void beforeLeaving(String cleanUp) {
    cleanUps.add(cleanUp);
  }

  @Override
  public void close() {
    if (link.isBorrowed()) {
      cleanUps.forEach(database::change);
    }
  }

  Optional<Containment> ownContainment() {
    return link.containment();
  }

  /** After one wait for a lock, so that a locked table does not cost a wait for each statement. */
  void stopWaitingForLocks() {
    set(Map.of("lock_timeout", "20ms"));
  }

  /**
   * pg_stat_statements has a fixed number of slots, and thousands of EXPLAINs would push out the
   * workload. This comes first and holds no literal, so that not even it takes a slot.
   */
  private void stopTracking() {
    database.change(
        Resources.sql(Session.class, "stop-tracking.sql"),
        "none",
        link.isBorrowed(),
        "pg_stat_statements.track");
  }

  /** The command may meet a server with the library of another version, or with none. */
  private boolean loadLibrary() {
    try {
      if (!isInsideBackend()) {
        database.change("LOAD '$libdir/amaze'");
      }
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return false;
    }
    if (!database.exists("SELECT 1 FROM pg_settings WHERE name = 'amaze.sample_calls'")) {
      return false;
    }
    set(Map.of("amaze.sample_calls", "off"));
    return true;
  }

  private Row room() {
    return database.row(Resources.sql(Session.class, "room.sql"));
  }

  public void set(Map<String, String> settings) {
    ObjectNode json = Json.object();
    settings.forEach(json::put);
    database.change(SET_ALL, link.isBorrowed(), json);
  }

  /** The sidecar is another session: it would wait for the caller, with no deadlock reported. */
  private void checkCaller(int pid) {
    if (!isSuperuser()) {
      throw new AmazeException(
          SqlState.AUTHORIZATION_CLASS + "000",
          "amaze's sidecar logged in as " + Phrases.quoted(role()) + ", which is no superuser",
          "Name a superuser in amaze.conninfo. The sidecar limits itself to the caller's rights.");
    }
    Row state = database.row(Resources.sql(Session.class, "caller.sql"), pid);
    if (!state.isTrue("present")) {
      throw new AmazeException(
          SqlState.CANNOT_CONNECT,
          "amaze's sidecar reached another server than the caller's",
          "Correct the host and port in amaze.conninfo.");
    }
    if (!state.isTrue("installed")) {
      throw Caller.mustCommit("this transaction has created the extension amaze");
    }
    if (state.optional("locked").isPresent()) {
      throw Caller.mustCommit("this transaction holds a lock on " + state.text("locked"));
    }
  }
}
