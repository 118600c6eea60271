package amaze.trial;

/**
 * Plans and executes a call inside the {@link Sandbox}: as its role, read-only and rolled back, and
 * uncounted by the statistics. EXPLAIN ANALYZE discards the rows. The session must be one that has
 * the extension's library, and that is amaze's own.
 */
public final class CallTimer {
  private static final String CPU_TIME = "SELECT current_setting('amaze.cpu_time') AS time";

  /** Limits leave this much for the sandbox, and for a backend that must wait for the CPU. */
  private static final Duration SLACK = Duration.ofMillis(100);

  /**
   * A call's plan.
   *
   * @param shape equal for equal plans, whatever their costs
   * @param planning how long it took to make
   */
  public record CallPlan(
      String shape, Set<String> indexes, boolean parallel, boolean foreign, Duration planning) {
    /** Without its shape, which holds values. */
    @Override
    public String toString() {
      return "a plan with " + indexes;
    }
  }

  private final Session session;
  private final Sandbox sandbox;
  private final Map<String, JsonNode> settingsOfRole = new HashMap<>();

  public CallTimer(Session session, Sandbox sandbox) {
    this.session = session;
    this.sandbox = sandbox;
    // A parallel worker that is stopped would log its statement, with the values.
    session.set(Map.of("track_io_timing", "on", "log_min_error_statement", "panic"));
  }

  /** The settings are made with the session's own rights, and stay. */
  public CallPlan plan(ReplayedCall call, Map<String, String> settings) {
    prepare(settings, Session.STATEMENT_TIMEOUT, false, false);
    Deadline clock = Deadline.after(Duration.ZERO);
    String json = sandbox.text(actor(call), "EXPLAIN (COSTS OFF, FORMAT JSON) " + call.sql());
    Duration planning = clock.elapsed();
    List<PlanNode> nodes = Plan.parse(json).nodes();
    return new CallPlan(
        Json.parse(json).path(0).path("Plan").toString(),
        nodes.stream().flatMap(node -> node.index().stream()).collect(Collectors.toSet()),
        nodes.stream().anyMatch(node -> node.typeName().startsWith("Gather")),
        nodes.stream().anyMatch(node -> node.typeName().equals("Foreign Scan")),
        planning);
  }

  /** Executes it once, under the settings that gave the plan. The limit is for the execution. */
  public Timing time(
      ReplayedCall call, Map<String, String> settings, CallPlan plan, Duration limit) {
    if (plan.foreign()) {
      throw new AmazeException(SqlState.NOT_SUPPORTED, "it reads a foreign table", null);
    }
    ExecutionRole actor = actor(call);
    Duration whole = limit.plus(plan.planning().multipliedBy(2)).plus(SLACK);
    prepare(settings, whole, true, plan.parallel());
    double cpuBefore = cpuTime();
    Deadline timeout = Deadline.after(whole);
    try {
      String explain = "EXPLAIN (ANALYZE, TIMING OFF, COSTS OFF, BUFFERS, FORMAT JSON) ";
      JsonNode result = Json.parse(sandbox.text(actor, explain + call.sql())).path(0);
      double elapsed = result.path("Execution Time").asDouble();
      return new Timing(
          elapsed,
          Optional.of(Math.min(elapsed, cpuTime() - cpuBefore)).filter(any -> !plan.parallel()),
          sum(result, name -> name.contains("I/O")),
          Optional.of(sum(result, name -> name.matches("\\w+ (Hit|Read) Blocks"))),
          false);
    } catch (AmazeException failure) {
      if (!(failure.is(SqlState.CANCELED, SqlState.LIMIT_EXCEEDED) && timeout.passed())) {
        throw failure;
      }
      double cpu = Math.max(0, cpuTime() - cpuBefore - (double) plan.planning().toMillis());
      double elapsed = (double) whole.minus(plan.planning()).toMillis();
      return new Timing(
          elapsed, Optional.of(cpu).filter(any -> !plan.parallel()), 0, Optional.empty(), true);
    }
  }

  /** Lets the session go on with other work. */
  public void reset(Map<String, String> settings) {
    prepare(settings, Session.STATEMENT_TIMEOUT, false, false);
  }

  private void prepare(
      Map<String, String> settings, Duration limit, boolean executes, boolean parallel) {
    Map<String, String> all = new HashMap<>(settings);
    all.put("statement_timeout", Long.toString(limit.toMillis()));
    all.put("lock_timeout", SLACK.dividedBy(2).toMillis() + "ms");
    all.put("amaze.reads_only", Boolean.toString(executes));
    // pg_stat_activity would show a parallel worker's statement, with the values.
    all.put("track_activities", Boolean.toString(!parallel));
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

  private double cpuTime() {
    return session.database().row(CPU_TIME).number("time");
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
