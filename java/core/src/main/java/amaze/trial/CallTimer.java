package amaze.trial;

import amaze.db.ExecutionRole;
import amaze.db.Sandbox;
import amaze.db.Session;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.SqlState;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.ReplayedCall;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Plans and executes a call inside the {@link Sandbox}: as its role, read-only and rolled back, and
 * uncounted by the statistics. EXPLAIN ANALYZE discards the rows. The session must be amaze's own.
 * Without the extension's library, the CPU time is not known.
 */
public final class CallTimer {
  private static final String CPU_TIME = "SELECT current_setting('amaze.cpu_time') AS time";

  /** Only a superuser may set these. A parallel worker would show and log its values. */
  private static final String AS_SUPERUSER =
      "; SET LOCAL track_io_timing = on; SET LOCAL log_min_error_statement = panic;"
          + " SET LOCAL track_activities = ";

  /** On a server in use, each process of a call may write 1 GB of temporary files at most. */
  private static final long MOST_TEMPORARY_KILOBYTES = 1 << 20;

  private static final String FOREIGN = "it reads a foreign table or a distributed one";

  /** Limits leave this much for the sandbox, and for a backend that must wait for the CPU. */
  private static final Duration SLACK = Duration.ofMillis(100);

  /**
   * A call's plan.
   *
   * @param shape equal for equal plans, whatever their costs
   * @param planning how long it took to make
   * @param missingSetting one of the application's that it reads, and that the call is without
   */
  public record CallPlan(
      String shape,
      Set<String> indexes,
      boolean parallel,
      boolean foreign,
      Duration planning,
      Optional<String> missingSetting) {
    private static final Pattern NODE =
        Pattern.compile("\"(Node Type|Index Name|Alias)\":\"[^\"]*");

    /** Its shape without conditions, and so the same for other values. */
    public List<String> nodes() {
      return NODE.matcher(shape).results().map(MatchResult::group).toList();
    }

    /** Without its shape, which holds values. */
    @Override
    public String toString() {
      return "a plan with " + indexes;
    }
  }

  private final Session session;
  private final Sandbox sandbox;
  private final SettingReads settingReads;
  private final Map<String, JsonNode> settingsOfRole = new HashMap<>();
  private final Map<String, Long> temporaryLimitOfRole = new HashMap<>();

  private final String begin;
  private final String rollBack;
  private final long temporaryKilobytes;

  /** For a server in use. The sandbox must have amaze.reads_only on. */
  public CallTimer(Session session, Sandbox sandbox) {
    this(session, sandbox, "BEGIN READ ONLY", "ROLLBACK", MOST_TEMPORARY_KILOBYTES);
  }

  private CallTimer(
      Session session, Sandbox sandbox, String begin, String rollBack, long temporaryKilobytes) {
    this.temporaryKilobytes = temporaryKilobytes;
    this.begin = begin;
    this.rollBack = rollBack;
    this.session = session;
    this.sandbox = sandbox;
    this.settingReads = new SettingReads(session);
  }

  /** For a session that is inside a transaction on a clone, which goes on after each call. */
  public static CallTimer inTransaction(Session session, Sandbox sandbox) {
    return new CallTimer(
        session, sandbox, "SAVEPOINT timed", "ROLLBACK TO timed; RELEASE timed", Integer.MAX_VALUE);
  }

  /** The same plan as {@link #plan} gives, with its estimates. */
  public Plan explain(ReplayedCall call) {
    return Plan.parse(sandbox.text(actor(call), "EXPLAIN (FORMAT JSON) " + call.sql()));
  }

  /** The planner's cost under these settings. */
  public double cost(ReplayedCall call, Map<String, String> settings) {
    prepare(settings);
    return explain(call).cost();
  }

  /** The settings are made with the session's own rights, and stay. */
  public CallPlan plan(ReplayedCall call, Map<String, String> settings) {
    prepare(settings);
    Deadline clock = Deadline.after(Duration.ZERO);
    String json = sandbox.text(actor(call), "EXPLAIN (COSTS OFF, FORMAT JSON) " + call.sql());
    Duration planning = clock.elapsed();
    List<PlanNode> nodes = Plan.parse(json).nodes();
    String shape = Json.parse(json).path(0).path("Plan").toString();
    return new CallPlan(
        shape,
        nodes.stream().flatMap(node -> node.index().stream()).collect(Collectors.toSet()),
        nodes.stream().anyMatch(node -> node.typeName().startsWith("Gather")),
        nodes.stream().anyMatch(node -> node.typeName().equals("Foreign Scan"))
            || shape.contains("\"Custom Plan Provider\":\"Citus"),
        planning,
        settingReads.missing(shape, actor(call).settings().keySet()));
  }

  /**
   * Executes it once, under the settings that gave the plan. The limit is for the execution.
   *
   * @param executed gets the plan with its actual rows, if the call has ended
   */
  public Timing time(
      ReplayedCall call,
      Map<String, String> settings,
      CallPlan plan,
      Duration limit,
      Consumer<Plan> executed) {
    boolean knowsCpu = session.hasLibrary() && !plan.parallel();
    if (plan.foreign()) {
      throw new AmazeException(SqlState.NOT_SUPPORTED, FOREIGN, null);
    }
    prepare(settings);
    Duration whole = limit.plus(plan.planning().multipliedBy(2)).plus(SLACK);
    double cpuBefore = cpuTime();
    Optional<JsonNode> result = execute(call, plan, whole);
    double cpu = cpuTime() - cpuBefore;
    if (result.isEmpty()) {
      double planning = (double) plan.planning().toMillis();
      Optional<Double> used = Optional.of(Math.max(0, cpu - planning));
      double elapsed = (double) whole.toMillis() - planning;
      return new Timing(elapsed, used.filter(any -> knowsCpu), 0, Optional.empty(), true);
    }
    executed.accept(Plan.parse("[" + result.get() + "]"));
    double elapsed = result.get().path("Execution Time").asDouble();
    return new Timing(
        elapsed,
        Optional.of(Math.min(elapsed, cpu)).filter(any -> knowsCpu),
        sum(result.get(), name -> name.contains("I/O")),
        Optional.of(sum(result.get(), name -> name.matches("\\w+ (Hit|Read) Blocks"))),
        false,
        result.get().path("Plan").path("Actual Rows").asDouble() == 0);
  }

  /** Why a call could not be timed. A user's function can raise any error, with a value in it. */
  static String reason(AmazeException failure) {
    String message = failure.message();
    return message.equals(FOREIGN) || message.matches("it calls the volatile function \"\\w+\"")
        ? message
        : failure.withoutServerText();
  }

  /** None if it reached the limit. */
  private Optional<JsonNode> execute(ReplayedCall call, CallPlan plan, Duration limit) {
    ExecutionRole actor = actor(call);
    String explain = "EXPLAIN (ANALYZE, TIMING OFF, BUFFERS, FORMAT JSON) ";
    // The server counts in whole milliseconds, and by another clock.
    Deadline timeout = Deadline.after(limit.multipliedBy(9).dividedBy(10));
    try {
      String privileged =
          session.isSuperuser()
              ? AS_SUPERUSER
                  + !plan.parallel()
                  + "; SET LOCAL temp_file_limit = "
                  + temporaryLimit(actor.role())
              : "";
      session
          .database()
          .command(begin + privileged + "; SET LOCAL statement_timeout = " + limit.toMillis());
      return Optional.of(Json.parse(sandbox.text(actor, explain + call.sql())).path(0));
    } catch (AmazeException failure) {
      if (failure.is(SqlState.CANCELED, SqlState.LIMIT_EXCEEDED) && timeout.passed()) {
        return Optional.empty();
      }
      throw failure;
    } finally {
      rollBack();
    }
  }

  /** The limit of a short call holds for its ROLLBACK too, which a busy server can miss. */
  private void rollBack() {
    try {
      session.database().command(rollBack);
    } catch (AmazeException failure) {
      session.database().command(rollBack);
    }
  }

  private void prepare(Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    all.put("statement_timeout", Long.toString(Session.STATEMENT_TIMEOUT.toMillis()));
    all.put("lock_timeout", "50ms");
    session.set(all);
  }

  /** With what ALTER ROLE and ALTER DATABASE have set for the role. */
  private ExecutionRole actor(ReplayedCall call) {
    String sql = Resources.sql(CallTimer.class, "role-settings.sql");
    ExecutionRole actor = call.actor();
    Map<String, String> settings = new TreeMap<>();
    settingsOfRole
        .computeIfAbsent(actor.role(), role -> session.database().row(sql, role).json("settings"))
        .forEachEntry((name, value) -> settings.put(name, value.asText()));
    settings.putAll(actor.settings());
    return new ExecutionRole(actor.role(), actor.searchPath(), settings);
  }

  /** In kilobytes. The role's own temp_file_limit holds if it is lower. */
  private long temporaryLimit(String role) {
    String sql = Resources.sql(CallTimer.class, "temp-file-limit.sql");
    long own =
        temporaryLimitOfRole.computeIfAbsent(
            role, any -> session.database().row(sql, role).integer("kilobytes"));
    return own < 0 ? temporaryKilobytes : Math.min(own, temporaryKilobytes);
  }

  private double cpuTime() {
    return session.hasLibrary() ? session.database().row(CPU_TIME).number("time") : 0;
  }

  /** The root's figures include those of all nodes. Their names differ between versions. */
  private static double sum(JsonNode result, Predicate<String> name) {
    return result
        .path("Plan")
        .propertyStream()
        .filter(field -> name.test(field.getKey()))
        .mapToDouble(field -> field.getValue().asDouble())
        .sum();
  }
}
