package amaze.measure;

import static java.util.Objects.requireNonNull;

import amaze.apply.RollbackTransaction;
import amaze.cost.Operation;
import amaze.cost.Prices;
import amaze.index.Index;
import amaze.measure.TimedCall.Executions;
import amaze.plan.Plan;
import amaze.plan.PlanEstimate;
import amaze.spi.Deadline;
import amaze.trial.CallTimer;
import amaze.whatif.Measurement;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import amaze.workload.ReplayedCall;
import amaze.workload.Write;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One class of a statement's calls, timed with one or more sets of values. The first is the one
 * that the what-if planner knows. Its plan stands for the others.
 */
final class TimedClass {
  /** The plan of each call under one set of built indexes. */
  record Plans(Set<Index> indexes, List<Executions> ofCalls) {
    Executions first() {
      return ofCalls.get(0);
    }
  }

  private final PlannedStatement statement;
  private final List<TimedCall> calls;
  private final RollbackTransaction transaction;
  private final Map<Set<Index>, List<Executions>> bySet = new HashMap<>();
  private final Map<String, Plan> explained = new HashMap<>();
  private final Map<String, PlanEstimate> estimates = new HashMap<>();

  private final OtherValues otherValues;

  /**
   * For each set that was tried with other values, the new indexes of a slow plan that they get.
   */
  private final Map<Set<Index>, List<Index>> traps = new HashMap<>();

  /** The calls have been timed under today's plans. */
  TimedClass(
      PlannedStatement planned,
      List<TimedCall> calls,
      List<ReplayedCall> drawn,
      RollbackTransaction transaction) {
    this.otherValues = new OtherValues(drawn, (double) planned.statement().calls(), transaction);
    this.calls = calls;
    this.transaction = transaction;
    bySet.put(Set.of(), calls.stream().map(TimedCall::today).toList());
    double today = before(planned, calls);
    // A recorded time is of real calls on the real server, and stays the statement's weight.
    this.statement =
        planned.as(
            calls.get(0).call(),
            planned.statement().measured().isPresent()
                ? planned.milliseconds()
                : today * (double) planned.statement().calls());
  }

  /** With its measured time, and with a write as the search for its rows. */
  PlannedStatement statement() {
    return statement;
  }

  boolean wasStoppedToday() {
    return !calls.get(0).today().hasFinished();
  }

  /** Its plans under a set, if they have been made. Only the indexes on its tables count. */
  Optional<Plans> knownPlans(Collection<Index> set) {
    return Optional.ofNullable(bySet.get(own(set))).map(plans -> new Plans(Set.copyOf(set), plans));
  }

  Plans planUnder(Collection<Index> set) {
    Set<Index> all = Set.copyOf(set);
    return new Plans(all, bySet.computeIfAbsent(own(set), any -> plan(all)));
  }

  /** Executes each new plan once, for at most these milliseconds. */
  void sample(Plans plans, double enough, Deadline deadline) {
    double factor = enough / Math.max(1e-6, statement.milliseconds());
    for (int i = 0; i < calls.size(); i++) {
      TimedCall call = calls.get(i);
      double today = call.today().timings().get(0).elapsed();
      call.sample(plans.ofCalls().get(i), plans.indexes(), factor * today, deadline);
    }
  }

  /** Executes the plans until it is clear how each compares with today's. */
  void settle(Plans plans, double negligible, Deadline deadline) {
    for (int i = 0; i < calls.size(); i++) {
      calls.get(i).settle(plans.ofCalls().get(i), plans.indexes(), negligible, deadline);
    }
  }

  /** Looks for values that a set leads into a slow plan, once its known calls have been timed. */
  void tryOtherValues(Plans plans, Deadline deadline) {
    Set<Index> own = own(plans.indexes());
    Optional<Measurement> known = measurement(plans, false);
    if (known.isPresent() && !own.isEmpty() && !traps.containsKey(own)) {
      traps.put(
          own,
          otherValues
              .slowPlan(
                  plans.indexes(),
                  plans.ofCalls().stream().map(Executions::plan).toList(),
                  Math.max(0, known.get().before() - known.get().after()),
                  deadline)
              .map(this::used)
              .orElse(List.of()));
    }
  }

  /** The new indexes of the slow plan that other values get, or none. */
  List<Index> trap(Plans plans) {
    return traps.getOrDefault(own(plans.indexes()), List.of());
  }

  /** Executes the plans under two sets until it is clear which are faster. */
  void rank(Plans one, Plans other, double negligible, Deadline deadline) {
    for (int i = 0; i < calls.size(); i++) {
      calls
          .get(i)
          .rank(
              one.ofCalls().get(i),
              one.indexes(),
              other.ofCalls().get(i),
              other.indexes(),
              negligible,
              deadline);
    }
  }

  boolean isSettled(Plans plans, double negligible) {
    return IntStream.range(0, calls.size())
        .allMatch(i -> calls.get(i).isSettled(plans.ofCalls().get(i), negligible));
  }

  /** The new indexes that its plans read. */
  Set<Index> used(Plans plans) {
    return plans.ofCalls().stream()
        .flatMap(plan -> used(plan.plan()).stream())
        .collect(Collectors.toSet());
  }

  /**
   * None if a plan has not run, or if it was stopped both today and now.
   *
   * @param mayReject whether a regression is certain enough to rule the plan out
   */
  Optional<Measurement> measurement(Plans plans, boolean mayReject) {
    double after = writing(statement);
    boolean stopped = false;
    // The known call's plan is ruled out only if no set gives it without the trap.
    boolean regressed =
        !trap(plans).isEmpty() && used(plans.first().plan()).containsAll(trap(plans));
    for (int i = 0; i < calls.size(); i++) {
      TimedCall call = calls.get(i);
      Executions plan = plans.ofCalls().get(i);
      boolean changed = !plan.equals(call.today());
      if (plan.timings().isEmpty()
          || (changed && !plan.hasFinished() && !call.today().hasFinished())) {
        return Optional.empty();
      }
      after += call.call().share() * (changed ? call.milliseconds(plan) : today(statement, call));
      stopped |= changed && !plan.hasFinished();
      regressed |= call.looksRegressed(plan);
    }
    return Optional.of(
        new Measurement(before(statement, calls), after, stopped, regressed && mayReject));
  }

  /**
   * Tells the what-if planner what was found under a set. No index may be dropped in the
   * transaction now, since the cost model may read the tables.
   */
  void report(Plans plans, Collection<Index> set, Measurement measurement, WhatIf whatIf) {
    String shape = plans.first().plan().shape();
    PlanEstimate estimate =
        explained.containsKey(shape)
            ? estimates.computeIfAbsent(
                shape,
                any ->
                    whatIf.estimate(
                        statement, requireNonNull(explained.get(shape)), transaction.names()))
            : statement.today();
    whatIf.seen().addMeasured(statement, set, estimate, measurement);
  }

  private List<Executions> plan(Set<Index> indexes) {
    List<Executions> plans = calls.stream().map(call -> call.planUnder(indexes)).toList();
    if (!used(plans.get(0).plan()).isEmpty()) {
      explained.computeIfAbsent(
          plans.get(0).plan().shape(), any -> transaction.timer().explain(calls.get(0).call()));
    }
    return plans;
  }

  private Set<Index> own(Collection<Index> set) {
    return set.stream()
        .filter(index -> statement.tables().anyMatch(index.table()::equals))
        .collect(Collectors.toSet());
  }

  private List<Index> used(CallTimer.CallPlan plan) {
    return plan.indexes().stream()
        .flatMap(name -> Stream.ofNullable(transaction.names().get(name)))
        .toList();
  }

  private static double before(PlannedStatement statement, List<TimedCall> calls) {
    return writing(statement)
        + calls.stream().mapToDouble(call -> call.call().share() * today(statement, call)).sum();
  }

  /** A call that was stopped takes at least as long as it ran. */
  private static double today(PlannedStatement statement, TimedCall call) {
    double ran = call.milliseconds(call.today());
    return call.today().hasFinished() ? ran : Math.max(ran, statement.callMilliseconds());
  }

  /** The predicted time of writing the rows that one call finds. */
  private static double writing(PlannedStatement statement) {
    double rows = statement.writes().stream().mapToDouble(Write::rows).sum();
    return Prices.SHIPPED.milliseconds(
        Operation.WRITTEN_ROW, rows / (double) statement.statement().calls());
  }
}
