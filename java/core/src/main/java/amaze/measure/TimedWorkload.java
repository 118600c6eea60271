package amaze.measure;

import amaze.apply.RollbackTransaction;
import amaze.catalog.Table;
import amaze.plan.Plan;
import amaze.plan.ScanPredicate;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.text.Phrases;
import amaze.trial.DrawnCalls;
import amaze.whatif.simulated.PredicateSelectivity;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import amaze.workload.ReplayedCall;
import amaze.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A workload whose statements have been executed under today's plans, the longest first. */
public final class TimedWorkload implements AutoCloseable {
  /** The share of the time limit by which today's plans must have been timed. */
  private static final double TODAY_BY = 0.45;

  /** The share by which all measuring ends. The rest is for ranking the advice. */
  private static final double MEASURED_BY = 0.95;

  /** One call may run for this long, or for this share of the time limit. */
  private static final Duration LONGEST_CALL = Duration.ofSeconds(30);

  private static final double LONGEST_SHARE = 0.05;

  private final DatabaseContext server;
  private final Deadline deadline;
  private final EventListener events;
  private final RollbackTransaction transaction;
  private final DrawnCalls drawn;
  private final Map<PlannedStatement, TimedClass> timed = new LinkedHashMap<>();
  private final Map<PlannedStatement, String> obstacles = new HashMap<>();
  private final Set<Table> cached = new HashSet<>();

  /** Opens the transaction in which everything is measured. */
  public TimedWorkload(
      DatabaseContext server, Workload workload, Deadline deadline, EventListener events) {
    this.server = server;
    this.deadline = deadline.share(MEASURED_BY);
    this.events = events;
    this.drawn = new DrawnCalls(server);
    List<String> roles =
        workload.planned().stream()
            .map(each -> each.actor().role())
            .distinct()
            .filter(server.session()::actsFor)
            .toList();
    this.transaction = new RollbackTransaction(server, roles, this.deadline, events);
  }

  /**
   * Gives the workload with the measured times. Each write in it is the search for its rows, which
   * can still be planned while an index that was built here locks its table.
   */
  public Workload timeToday(Workload workload) {
    Map<Object, Long> classes =
        workload.planned().stream()
            .collect(Collectors.groupingBy(PlannedStatement::origin, Collectors.counting()));
    Map<PlannedStatement, List<PlannedStatement>> replaced = new HashMap<>();
    for (PlannedStatement each : workload.planned()) {
      events.progress("timing statements", replaced.size(), workload.planned().size());
      replaced.put(each, List.of(time(each, classes.getOrDefault(each.origin(), 0L) == 1)));
    }
    return workload.with(replaced);
  }

  /** How many statements have been timed. */
  public int executed() {
    return (int) PlannedStatement.count(timed.keySet());
  }

  @Override
  public void close() {
    transaction.close();
  }

  RollbackTransaction transaction() {
    return transaction;
  }

  /** When all measuring ends. */
  Deadline deadline() {
    return deadline;
  }

  /** By the statements that {@link #timeToday} has given. */
  Map<PlannedStatement, TimedClass> classes() {
    return Collections.unmodifiableMap(timed);
  }

  /** Why a statement is not timed. */
  Optional<String> obstacle(PlannedStatement statement) {
    return Optional.ofNullable(obstacles.get(statement));
  }

  /** For a statement that has failed. From now on its times are predicted. */
  void giveUp(PlannedStatement statement, AmazeException failure) {
    String why = failure.throwIfFatal().withoutValues();
    events.warning(
        Phrases.quoted(statement.statement().text()) + " could not be measured: " + why, null);
    timed.remove(statement);
    obstacles.put(statement, "its statements could not be run");
  }

  private PlannedStatement time(PlannedStatement planned, boolean isOnlyClass) {
    PlannedStatement search = planned;
    try {
      if (planned.accesses().isEmpty()) {
        return planned;
      }
      ReplayedCall own = ReplayedCall.of(server, planned);
      search = planned.as(own, planned.milliseconds());
      Optional<String> obstacle = obstacleToday(planned);
      if (obstacle.isPresent()) {
        obstacles.put(search, obstacle.get());
        return search;
      }
      // Several classes are several sets of values already.
      List<ReplayedCall> calls =
          new ArrayList<>(
              isOnlyClass ? ReplayedCall.of(server, List.of(planned), 1) : List.of(own));
      calls.sort(Comparator.comparing(call -> !call.sql().equals(own.sql())));
      List<Plan> executed = new ArrayList<>();
      List<TimedCall> timedCalls =
          calls.stream()
              .map(
                  call ->
                      time(
                          call,
                          planned,
                          call.sql().equals(planned.sql()) ? executed::add : any -> {}))
              .toList();
      PlannedStatement counted =
          executed.isEmpty()
              ? planned
              : planned.with(
                  server.costModel().currentPlan(executed.get(0), planned.currentPlan()));
      List<ReplayedCall> others =
          isOnlyClass && ReplayedCall.isReal(planned)
              ? AmazeException.attempt(() -> drawn.of(planned)).orElse(List.of())
              : List.of();
      TimedClass times = new TimedClass(counted, timedCalls, others, transaction);
      timed.put(times.statement(), times);
      return times.statement();
    } catch (AmazeException failure) {
      giveUp(search, failure);
      return search;
    }
  }

  private TimedCall time(ReplayedCall call, PlannedStatement planned, Consumer<Plan> executed) {
    TimedCall timedCall =
        new TimedCall(call, call.share() * (double) planned.statement().calls(), transaction);
    Duration usual =
        Collections.max(
            List.of(
                LONGEST_CALL, deadline.share(LONGEST_SHARE).remaining().plus(deadline.elapsed())));
    Duration limit =
        Collections.min(List.of(usual, deadline.shareOfRest(TODAY_BY / 2).remaining()));
    timedCall.timeToday(limit, cached.addAll(planned.traits().scannedWhole()), executed);
    return timedCall;
  }

  private Optional<String> obstacleToday(PlannedStatement planned) {
    if (!server.session().actsFor(planned.actor().role())) {
      return Optional.of("its statements are another role's");
    }
    // With a made-up pattern the call would say nothing about the real ones.
    if (planned.predicates().stream()
        .filter(ScanPredicate::isLike)
        .anyMatch(
            like ->
                like.literals().isPresent()
                    && PredicateSelectivity.realValues(planned, like).isEmpty())) {
      return Optional.of("the patterns of its statements are not recorded");
    }
    return Optional.of(SetTimer.OUT_OF_TIME).filter(any -> deadline.share(TODAY_BY).passed());
  }
}
