package amaze.apply;

import amaze.catalog.Table;
import amaze.db.Caller;
import amaze.db.Database;
import amaze.db.Prerequisite;
import amaze.db.Row;
import amaze.db.Session;
import amaze.history.History;
import amaze.history.statements.StatementHistoryStore;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.workload.ExecutedPlans;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * What each call that changes indexes begins and ends with. It is the only one in its database, it
 * first finishes what an earlier one has left, and it reads pg_stat_statements before and after.
 */
public final class DdlJob {
  private static final String AGAIN =
      "Repeat the call. It finishes or cleans up what this one began.";

  /** The summary of a job, and whether it has reached its aim apart from the journal's failures. */
  public record Report(String summary, boolean complete) {}

  private final Session session;
  private final DdlOptions ddlOptions;
  private final EventListener events;
  private final Optional<Deadline> closing;
  private final BuildStore buildStore;
  private final DropStore dropStore;
  private final Journal journal;
  private final Instant began;
  private final Servers servers;
  private final IndexDropper dropper;
  private final StatementHistoryStore historyStore;
  private final DdlSession ddl;
  private final RetryPolicy retry;
  private final ExecutedPlans executedPlans = new ExecutedPlans();

  private DdlJob(Session session, DdlOptions ddlOptions, EventListener events) {
    this.session = session;
    this.ddlOptions = ddlOptions;
    this.events = events;
    this.closing = ddlOptions.window().map(window -> window.closing(session.database()));
    this.ddl = new DdlSession(session, ddlOptions, events);
    this.retry = new RetryPolicy(ddlOptions, events);
    this.buildStore = new BuildStore(session, ddlOptions.dryRun());
    this.dropStore = new DropStore(this);
    this.began = buildStore.now();
    this.journal = new Journal(session, events, ddlOptions.dryRun());
    this.servers = new Servers(session, ddlOptions.dryRun());
    this.historyStore = new StatementHistoryStore(session, ddlOptions.dryRun());
    this.dropper = new IndexDropper(this, ddl);
  }

  /** The history, where this session can change indexes and keep track of them. */
  public static History require(Session session) {
    session.requirePrimary("only the primary can change indexes");
    if (session.isBorrowed()) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          "amaze cannot change indexes through a pooler",
          "Connect to the server itself. A concurrent build needs a session of its own.");
    }
    session.prerequisites().stream()
        .filter(each -> !each.isAboutRecording())
        .forEach(Prerequisite::require);
    History history = History.open(session);
    history.requireBuilds();
    return history;
  }

  /**
   * After {@link #require}. Returns the journal's rows. A script must be able to tell that
   * something is left to do, so that ends in an error.
   */
  public static List<ObjectNode> run(
      Session session, DdlOptions options, EventListener events, Function<DdlJob, Report> work) {
    options.trial().require(session);
    // Before the lock is taken, since one that is down takes time.
    session.replicas().all();
    session.planningServers().first();
    DdlJob job = new DdlJob(session, options, events);
    Report report = job.run(work);
    job.journal.tellOfFamilies();
    Optional<String> failure = job.journal.firstFailure();
    if (!report.complete() || failure.isPresent()) {
      throw new AmazeException(
          SqlState.PUT_OFF,
          report.summary() + failure.map(why -> " (" + why + ")").orElse(""),
          options.dryRun()
              ? "A real run would not be able to do everything. This dry run changed nothing."
              : "Some work is left. The finished work stays, and the next call continues with the rest. See amaze.journal.");
    }
    events.notice(report.summary(), null);
    return job.journal.outcomes();
  }

  /** Those of this job's trials. */
  public ExecutedPlans executedPlans() {
    return executedPlans;
  }

  /** Only finishes what an earlier call has left. */
  public static void recover(Session session, DdlOptions options, EventListener events) {
    require(session);
    new DdlJob(session, options, events).run(job -> new Report("", true));
  }

  private Report run(Function<DdlJob, Report> work) {
    if (ddlOptions.dryRun() && closing.filter(Deadline::passed).isPresent()) {
      events.notice(outsideWindow() + ", so this dry run shows what would be done inside it", null);
    }
    try {
      boolean records = session.prerequisites().stream().allMatch(Prerequisite::allowsReading);
      if (records) {
        endPeriod();
      }
      servers.observe(buildStore);
      new Recovery(this).run();
      Report report = work.apply(this);
      if (records && journal.tookSteps()) {
        endPeriod();
      }
      return report;
    } catch (RuntimeException caught) {
      AmazeException failure = AmazeException.from(caught);
      throw failure.endsRun() || failure.is(SqlState.INTERNAL) ? failure.withHint(AGAIN) : failure;
    }
  }

  public Session session() {
    return session;
  }

  public Database database() {
    return session.database();
  }

  public boolean isDryRun() {
    return ddlOptions.dryRun();
  }

  /** Whether new indexes are built hidden, and wait for their trial. */
  boolean proves() {
    return ddlOptions.trial().prove().orElse(true) && new HiddenIndexes(session).isAvailable();
  }

  /** The same for the indexes of one table. */
  public boolean proves(Table table) {
    return proves() && PartIndexes.whyNotHidden(table).isEmpty();
  }

  DdlSession ddlSession() {
    return ddl;
  }

  DdlOptions options() {
    return ddlOptions;
  }

  public EventListener events() {
    return events;
  }

  public BuildStore builds() {
    return buildStore;
  }

  public DropStore drops() {
    return dropStore;
  }

  public Journal journal() {
    return journal;
  }

  /** By the server's clock. */
  public Instant began() {
    return began;
  }

  public Servers servers() {
    return servers;
  }

  public IndexDropper dropper() {
    return dropper;
  }

  public IndexBuilder builder() {
    return new IndexBuilder(this, ddl);
  }

  public StatementHistoryStore statementStore() {
    return historyStore;
  }

  /** Whether the caller may change the indexes of this role's tables. */
  public boolean actsFor(String owner) {
    return session.actsFor(owner);
  }

  /**
   * Throws unless the caller may change the indexes of this table, if it exists. It is named as in
   * SQL.
   */
  void requireOwner(String table) {
    String sql =
        "SELECT pg_get_userbyid(relowner) AS owner FROM pg_class WHERE oid = to_regclass(?)";
    String hint = "Call as %s, or name the indexes of your own tables in the option \"indexes\".";
    database()
        .query(sql, Quoting.forRegclass(table))
        .forEach(row -> session.requireOwner(table, row.text("owner"), hint));
  }

  /** Throws if the call is canceled meanwhile. */
  public void pause(Duration time) {
    RetryPolicy.rest(
        Deadline.after(time), () -> objection().filter(why -> why.is(SqlState.CANCELED)));
  }

  void inOneTransaction(Runnable changes) {
    database().command("BEGIN");
    try {
      changes.run();
    } catch (RuntimeException failure) {
      database().command("ROLLBACK");
      throw failure;
    }
    database().command("COMMIT");
  }

  /** A dry run never is, so that a tuning run can be tried at any time. */
  public boolean isOutsideWindow() {
    return closing.filter(Deadline::passed).isPresent() && !ddlOptions.dryRun();
  }

  /** The words for that. There must be a window. */
  public String outsideWindow() {
    return "it is outside the window " + ddlOptions.window().orElseThrow();
  }

  RetryPolicy retry() {
    return retry;
  }

  /** Under which the caller's own CREATE INDEX would be read, whoever reads it. */
  static String searchPath(Session session) {
    Caller caller = session.caller();
    return caller.searchPath().replace("\"$user\"", Quoting.name(caller.role()));
  }

  /** Why no build may begin or go on. */
  Optional<AmazeException> objection() {
    if (events.stop().isRequested()) {
      return Optional.of(new AmazeException(SqlState.CANCELED, "the call was canceled", null));
    }
    return isOutsideWindow() ? Optional.of(RetryPolicy.putOff(outsideWindow())) : Optional.empty();
  }

  private void endPeriod() {
    String source = "SELECT source FROM amaze.traffic_reading";
    List<Row> before = session.database().query(source);
    Set<String> watched = new HashSet<>();
    buildStore.all().stream()
        .filter(build -> build.state() != Build.State.GONE || build.isMigrated())
        .forEach(build -> watched.addAll(build.gains().keySet()));
    Optional<AmazeException> failure = historyStore.endPeriod(watched);
    if (failure.isPresent()) {
      String why = failure.get().withoutValues();
      events.warning(
          "pg_stat_statements could not be read: " + why, failure.get().hint().orElse(null));
    }
    if (!session.database().query(source).equals(before)
        || session.replicas().haveLostStatements()) {
      // pg_stat_statements was reset, so a statement that scanned an index may be lost.
      buildStore.present().forEach(build -> buildStore.clear(build, "entries_read"));
    }
  }
}
