package amaze.db;

import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;

/** Runs SQL for an {@link ExecutionRole}, inside the session's {@link Containment}. */
public final class Sandbox {
  /** The one name under which a statement is prepared. A rollback would leave others behind. */
  public static final String PREPARED = "amaze_probe";

  public static final String LOCKED = "another session holds a lock on one of its tables";

  private final Session session;
  private final Containment containment;
  private final ExecutionRolePolicy rolePolicy;
  private final Map<String, String> assumedSettings;
  private final Set<String> notAssumed = new TreeSet<>();

  /** In this session, or on the replica that plans for it. */
  public Sandbox(Session session) {
    this(session.planningServers().first(), new ConcurrentSkipListMap<>());
  }

  private Sandbox(Session session, Map<String, String> assumedSettings) {
    this.assumedSettings = assumedSettings;
    this.session = session;
    this.rolePolicy = new ExecutionRolePolicy(session);
    this.containment = session.ownContainment().orElseGet(() -> containmentFor(session));
  }

  private static Containment containmentFor(Session session) {
    if (!session.isStandby()) {
      return new SecurityDefinerContainment(session);
    }
    return ExtensionContainment.isAvailable(session)
        ? new ExtensionContainment(session.database())
        : new SetRoleContainment(session);
  }

  /** The one that its SQL runs in, which hypothetical indexes and settings belong to. */
  public Session session() {
    return session;
  }

  /** A sandbox in another session, which shares the assumed settings. */
  public Sandbox copyIn(Session other) {
    return new Sandbox(other, assumedSettings);
  }

  /** The first value of the query's first row. The query is one statement, or it is refused. */
  public String text(ExecutionRole actor, String query) {
    // As for a role that may not read the table, which every sampler is prepared for.
    if (session.snapshot().isPresent()
        && !query.startsWith("EXPLAIN")
        && query.contains(" TABLESAMPLE SYSTEM (")) {
      throw new AmazeException(SqlState.NO_PRIVILEGE, "a snapshot has no rows", null);
    }
    return run(actor, Optional.empty(), query, Optional.empty(), false);
  }

  /** The same, after a PREPARE. */
  public String text(ExecutionRole actor, String prepare, String query) {
    return run(actor, Optional.of(prepare), query, Optional.empty(), false);
  }

  /** The result of an EXPLAIN that the extension's hook shows this value of amaze.what_if. */
  public String whatIf(ExecutionRole actor, String whatIf, String explain) {
    return run(actor, Optional.empty(), explain, Optional.of(whatIf), false);
  }

  /** The role that would run this SQL here, for SQL that the extension runs by itself. */
  public synchronized String roleFor(String role, String sql) {
    return rolePolicy.roleFor(role, () -> sql);
  }

  /** Runs a PREPARE, and gives its error with a position. */
  public Optional<AmazeException> locateError(ExecutionRole actor, String prepare) {
    try {
      run(actor, Optional.of(prepare), "SELECT ''", Optional.empty(), true);
      return Optional.empty();
    } catch (AmazeException failure) {
      return Optional.of(failure.throwIfFatal());
    }
  }

  /** From now on every call has this setting. Each role sets it for itself, with its own rights. */
  public void assume(String setting, String value) {
    assumedSettings.put(setting, value);
  }

  public boolean assumes(String setting) {
    return assumedSettings.containsKey(setting);
  }

  /** The schema from which this sandbox's SQL can call hypopg_create_index and its get_indexdef. */
  public synchronized String hypopgSchema() {
    return containment.hypopgSchema().orElseGet(() -> session.schemaOf("hypopg"));
  }

  /** Whether this role's SQL gets its own rights, as opposed to the session's. */
  public synchronized boolean canBecome(String role) {
    return containment.canBecome(role);
  }

  /** The roles that the session could not become, whose SQL ran with the session's own rights. */
  public Set<String> rolesNotAssumed() {
    return Collections.unmodifiableSet(notAssumed);
  }

  private synchronized String run(
      ExecutionRole actor,
      Optional<String> prepare,
      String query,
      Optional<String> whatIf,
      boolean locate) {
    String usual = actor.role();
    if (!canBecome(usual)) {
      notAssumed.add(usual);
      usual = session.role();
    }
    String role = rolePolicy.roleFor(usual, () -> prepare.orElse("") + "\n" + query);
    String path =
        role.equals(actor.role())
            ? actor.searchPath()
            : actor.searchPath().replace("\"$user\"", Quoting.name(actor.role()));
    ObjectNode settings = Json.object();
    assumedSettings.forEach(settings::put);
    settings.put("search_path", path);
    actor.settings().forEach(settings::put);
    Deadline timeout = Deadline.after(Session.STATEMENT_TIMEOUT);
    try {
      return containment
          .run(new Containment.Task(role, settings, prepare, query, whatIf, locate))
          .orElseThrow(
              () -> new AmazeException(SqlState.INTERNAL, "the query gave no value", null));
    } catch (AmazeException raised) {
      String sql = prepare.orElse("") + "\n" + query;
      AmazeException failure =
          session.valueFilter().filter(filter -> !filter.allows(raised.message(), sql)).isPresent()
              ? raised.asConfidential()
              : raised;
      if (failure.is(SqlState.CANCELED) && timeout.passed()) {
        throw new AmazeException(
            SqlState.LIMIT_EXCEEDED,
            "the server needed over " + Phrases.duration(Session.STATEMENT_TIMEOUT) + " for it",
            null);
      }
      // A conflict with recovery ends a session that is in a subtransaction, as this SQL always is.
      if (session.isStandby() && failure.is(SqlState.SERIALIZATION)) {
        throw new AmazeException(
            SqlState.CANNOT_CONNECT,
            "the standby has ended amaze's session, because of a conflict with recovery",
            "Turn on hot_standby_feedback there or raise max_standby_streaming_delay, and repeat the call.");
      }

      if (failure.is(SqlState.LOCK_NOT_AVAILABLE)) {
        session.stopWaitingForLocks();
        throw new AmazeException(failure.sqlState(), LOCKED, null);
      }
      if (failure.is(SqlState.NO_PRIVILEGE) && !role.equals(usual)) {
        throw failure
            .reworded(
                why -> why + " (as " + Phrases.quoted(role) + ", whose functions it could run)")
            .withHint("Let that role read the table, or give its functions to a role that may.");
      }
      throw failure;
    }
  }
}
