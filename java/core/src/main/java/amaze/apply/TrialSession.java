package amaze.apply;

import amaze.catalog.TableReach;
import amaze.db.Session;
import amaze.plan.Plan;
import amaze.spi.Deadline;
import amaze.trial.CallTimer;
import amaze.trial.TimedStatement;
import amaze.trial.Timing;
import amaze.trial.TrialStatement;
import amaze.trial.TrialWorkload;
import amaze.workload.DatabaseContext;
import amaze.workload.ReplayedCall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Executes a trial's calls in the session that changes indexes, which alone sees the hidden ones,
 * or on the replica that plans. On the primary, a call is canceled and repeated later if another
 * session has to wait for its locks.
 */
final class TrialSession implements AutoCloseable {
  private static final String ACTIVE_SESSIONS =
      "SELECT count(*) AS active FROM pg_stat_activity WHERE state = 'active' AND pid <> pg_backend_pid()"
          + " AND backend_type = 'client backend' AND pid <> ?::integer AND wait_event_type IS DISTINCT FROM 'Timeout'";

  private static final String VALID =
      "SELECT FROM pg_index WHERE indisvalid AND indexrelid IN (SELECT json_array_elements_text(?::json)::oid)";

  /** The server's load is looked at after so much work. */
  private static final Duration BETWEEN_PAUSES = Duration.ofMillis(200);

  /**
   * For each other session that is active, it pauses for this share of the time that it has worked.
   */
  private static final double PAUSE_PER_SESSION = 0.25;

  private static final double LONGEST_PAUSE = 3;

  private static final Pattern WORD = Pattern.compile("\\w+", Pattern.UNICODE_CHARACTER_CLASS);
  private static final Set<String> SORT_ORDER = Set.of("asc", "desc", "nulls", "first", "last");

  private final DdlJob job;
  private final DdlSession ddl;
  private final DatabaseContext server;
  private final boolean onReplica;
  private final Session executor;
  private final CallTimer timer;
  private final Deadline deadline;
  private Duration worked = Duration.ZERO;

  TrialSession(DdlJob job) {
    this.job = job;
    this.ddl = job.ddlSession();
    this.server = DatabaseContext.of(job.session());
    server.sandbox().assume("amaze.reads_only", "on");
    this.onReplica = job.session().planningServers().areReplicas();
    this.executor = onReplica ? server.sandbox().session().another() : ddl.session();
    this.timer = new CallTimer(executor, server.sandbox().copyIn(executor));
    this.deadline = Deadline.after(job.options().trial().limit());
  }

  /**
   * The known statements on the tables of these indexes, each of which may then be hidden or not.
   */
  List<TimedStatement> statements(List<ManagedIndex> indexes) {
    if (onReplica) {
      patiently(() -> requireReplayed(indexes));
    }
    List<TrialWorkload.Subject> subjects = indexes.stream().map(this::subject).toList();
    List<TrialStatement> statements =
        patiently(
            () ->
                new TrialWorkload(server.afresh(), subjects)
                    .read(deadline.shareOfRest(0.5), job.events()));
    List<TimedStatement> timed = new ArrayList<>();
    for (TrialStatement statement : statements) {
      Map<Long, List<String>> names = new HashMap<>();
      for (int i = 0; i < indexes.size(); i++) {
        if (!Collections.disjoint(subjects.get(i).table().tables(), statement.tables())) {
          names.put(subjects.get(i).id(), indexes.get(i).names());
        }
      }
      Calls calls = new Calls(statement, indexes, timed.size(), statements.size());
      timed.add(new TimedStatement(statement, names, calls, deadline));
    }
    return timed;
  }

  /** The build_id of those that may affect a statement which the caller may not see. */
  Set<Long> withUnseenStatements(List<ManagedIndex> indexes) {
    return TrialWorkload.withUnseenStatements(
        job.session(), indexes.stream().map(this::subject).toList());
  }

  @Override
  public void close() {
    if (!ddl.isBusy()) {
      executor.set(HiddenIndexes.settings(List.of(), List.of(), OptionalLong.empty()));
    }
  }

  /** With synchronous_commit off, a replica can have caught up and yet lack the last commit. */
  private boolean requireReplayed(List<ManagedIndex> indexes) {
    List<Long> oids = indexes.stream().map(ManagedIndex::oid).toList();
    if (executor.database().query(VALID, oids).size() < job.database().query(VALID, oids).size()) {
      throw RetryPolicy.notNow("the replica that plans has not replayed its build");
    }
    return true;
  }

  private TrialWorkload.Subject subject(ManagedIndex index) {
    Build build = index.build();
    return new TrialWorkload.Subject(
        build.id(), build.runId(), build.ddl(), TableReach.of(job.database(), index.tableOid()));
  }

  private <T> T patiently(Supplier<T> step) {
    List<T> result = new ArrayList<>();
    job.retry().with("the trial", job::objection, () -> result.add(step.get()));
    return result.get(0);
  }

  /** It never waits for an idle server, since a busy one needs its indexes too. */
  private void yieldToLoad(Duration work) {
    worked = worked.plus(work);
    if (worked.compareTo(BETWEEN_PAUSES) >= 0) {
      int caller = job.session().caller().pid().orElse(0);
      double active =
          server.sandbox().session().database().row(ACTIVE_SESSIONS, caller).number("active");
      double factor = Math.min(LONGEST_PAUSE, PAUSE_PER_SESSION * active);
      RetryPolicy.rest(
          Deadline.after(Duration.ofMillis((long) (factor * (double) worked.toMillis()))),
          job::objection);
      worked = Duration.ZERO;
    }
  }

  /** The calls of one statement. */
  private final class Calls implements TimedStatement.Server {
    private final TrialStatement statement;
    private final List<ManagedIndex> indexes;
    private final String phase;
    private final Set<CallTimer.CallPlan> kept = new HashSet<>();

    Calls(TrialStatement statement, List<ManagedIndex> indexes, int number, int all) {
      this.statement = statement;
      this.indexes = indexes;
      this.phase = "timing statement " + (number + 1) + " of " + all;
    }

    @Override
    public CallTimer.CallPlan plan(ReplayedCall call, Set<Long> hidden) {
      return patiently(() -> timer.plan(call, settings(hidden)));
    }

    @Override
    public double cost(ReplayedCall call, Set<Long> hidden) {
      return patiently(() -> timer.cost(call, settings(hidden)));
    }

    @Override
    public Timing time(
        ReplayedCall call, Set<Long> hidden, CallTimer.CallPlan plan, Duration limit) {
      Consumer<Plan> keep =
          executed -> {
            if (kept.add(plan)) {
              job.executedPlans().add(call, executed);
            }
          };
      Supplier<Timing> once = () -> timer.time(call, settings(hidden), plan, limit, keep);
      Timing timing =
          patiently(() -> onReplica ? announced(once) : ddl.watched(once, phase, job::objection));
      yieldToLoad(Duration.ofNanos((long) (timing.elapsed() * 1e6)));
      return timing;
    }

    @Override
    public boolean namesLeadingKey(String text, long index) {
      Set<String> words = words(text).collect(Collectors.toSet());
      return indexes.stream()
          .map(ManagedIndex::build)
          .filter(build -> build.id() == index)
          .map(build -> build.ddl().substring(build.ddl().indexOf('(') + 1))
          .flatMap(keys -> words(keys.split("[,)]", 2)[0]))
          .anyMatch(word -> !SORT_ORDER.contains(word) && words.contains(word));
    }

    private Timing announced(Supplier<Timing> call) {
      job.events().progress(phase, 0, 0);
      return call.get();
    }

    private static Stream<String> words(String text) {
      return WORD.matcher(text.toLowerCase(Locale.ROOT)).results().map(MatchResult::group);
    }

    private Map<String, String> settings(Set<Long> hidden) {
      return HiddenIndexes.settings(
          indexes.stream().map(ManagedIndex::oid).toList(),
          indexes.stream()
              .filter(index -> hidden.contains(index.build().id()))
              .map(ManagedIndex::oid)
              .toList(),
          statement.queryId().map(OptionalLong::of).orElse(OptionalLong.empty()));
    }
  }
}
