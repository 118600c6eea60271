package amaze.measure;

import amaze.apply.RollbackTransaction;
import amaze.index.Index;
import amaze.plan.Plan;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.SqlState;
import amaze.trial.CallTimer;
import amaze.trial.Change;
import amaze.trial.Timing;
import amaze.trial.TimingComparison;
import amaze.whatif.Measurement;
import amaze.workload.ReplayedCall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One call of a statement, with the executions of each plan that it has had. A plan is executed
 * once, and again only while noise could decide how it compares with today's.
 */
final class TimedCall {
  /** A shorter call is executed twice, which costs little and warms the cache. */
  private static final double SHORT_MILLISECONDS = 100;

  /** A plan that takes less than this share of today's time is faster beyond doubt. */
  private static final double CLEAR_GAIN = 0.6;

  /** A plan is stopped when it has taken so many times as long as today's. */
  private static final double MOST_SLOWDOWN = 2.2;

  /** Two new plans are compared in at most so many further executions of each. */
  private static final int MOST_TURNS = 2;

  /** One plan of the call. */
  record Executions(CallTimer.CallPlan plan, List<Timing> timings) {
    boolean hasFinished() {
      return TimingComparison.hasFinished(timings);
    }
  }

  private final ReplayedCall call;
  private final double calls;
  private final RollbackTransaction transaction;
  private final Map<String, Executions> byShape = new HashMap<>();
  private final Executions today;
  private Duration longest = Duration.ZERO;

  /**
   * @param calls how many calls it stands for
   */
  TimedCall(ReplayedCall call, double calls, RollbackTransaction transaction) {
    this.call = call;
    this.calls = calls;
    this.transaction = transaction;
    this.today = planUnder(Set.of());
  }

  ReplayedCall call() {
    return call;
  }

  Executions today() {
    return today;
  }

  /** Executes today's plan, twice if the first execution may have filled the cache. */
  void timeToday(Duration limit, boolean mayBeCold, Consumer<Plan> executed) {
    longest = limit;
    execute(today, Set.of(), limit, executed);
    if (today.hasFinished() && (mayBeCold || milliseconds(today) < SHORT_MILLISECONDS)) {
      execute(today, Set.of(), limit, any -> {});
    }
  }

  Executions planUnder(Set<Index> indexes) {
    transaction.keepOnly(indexes);
    CallTimer.CallPlan plan = transaction.timer().plan(call, Map.of());
    return byShape.computeIfAbsent(plan.shape(), any -> new Executions(plan, new ArrayList<>()));
  }

  /** Executes a new plan, and stops it once it has taken too long to be of interest. */
  void sample(Executions plan, Set<Index> indexes, double enough, Deadline deadline) {
    if (plan.timings().isEmpty() && !deadline.passed()) {
      Duration limit =
          shortest(Duration.ofMillis((long) enough), limit(plan), deadline.remaining());
      execute(plan, indexes, limit, any -> {});
      if (plan.hasFinished() && milliseconds(plan) < SHORT_MILLISECONDS) {
        execute(plan, indexes, limit, any -> {});
      }
    }
  }

  /**
   * Executes a plan and today's in turns, until their difference is clear or too small to matter.
   *
   * @param negligible the milliseconds over all calls that do not matter
   */
  void settle(Executions plan, Set<Index> indexes, double negligible, Deadline deadline) {
    sample(plan, indexes, Double.MAX_VALUE, deadline);
    while (!isSettled(plan, negligible) && !deadline.passed()) {
      boolean todaysTurn =
          today.hasFinished()
              && today.timings().size() < plan.timings().size()
              && !needsMoreTime(plan);
      Executions next = todaysTurn ? today : plan;
      Duration limit = shortest(todaysTurn ? longest : limit(plan), deadline.remaining());
      execute(next, todaysTurn ? Set.of() : indexes, limit, any -> {});
    }
  }

  /**
   * Executes two new plans in turns, if one execution of each may have put them in the wrong order.
   */
  void rank(
      Executions one,
      Set<Index> its,
      Executions other,
      Set<Index> theirs,
      double negligible,
      Deadline deadline) {
    for (int turn = 0;
        turn < MOST_TURNS
            && !one.equals(other)
            && one.hasFinished()
            && other.hasFinished()
            && !deadline.passed();
        turn++) {
      TimingComparison times = new TimingComparison(one.timings(), other.timings());
      if (times.change().isPresent()
          || Math.abs(times.before() - times.after()) * calls < negligible) {
        return;
      }
      execute(one, its, shortest(limit(one), deadline.remaining()), any -> {});
      execute(other, theirs, shortest(limit(other), deadline.remaining()), any -> {});
    }
  }

  /** Whether enough is known to say that it is no regression, or that it is one. */
  boolean isSettled(Executions plan, double negligible) {
    if (plan.equals(today) || plan.timings().isEmpty()) {
      return plan.equals(today);
    }
    if (!today.hasFinished()) {
      return plan.hasFinished() || !needsMoreTime(plan);
    }
    TimingComparison times = comparison(plan);
    boolean small =
        Math.abs(times.before() - times.after()) * calls < negligible && !looksRegressed(plan);
    return plan.hasFinished()
        ? times.after() < CLEAR_GAIN * times.before() || small || times.change().isPresent()
        : !needsMoreTime(plan) && (times.change().isPresent() || plan.timings().size() > 1);
  }

  /** The best execution of a plan. A difference from today's that may be noise counts as none. */
  double milliseconds(Executions plan) {
    if (plan.equals(today) || today.timings().isEmpty()) {
      return comparison(plan).after();
    }
    TimingComparison times = comparison(plan);
    boolean same = plan.hasFinished() && times.change().equals(Optional.of(Change.SAME));
    return milliseconds(today) * (same ? 1 : times.after() / Math.max(1e-6, times.before()));
  }

  boolean looksRegressed(Executions plan) {
    return today.hasFinished()
        && Measurement.isRegression(milliseconds(today), milliseconds(plan), calls);
  }

  /** Whether it has only been stopped, and too early to tell that it is slow. */
  private boolean needsMoreTime(Executions plan) {
    double ran = longestRun(plan);
    return !plan.hasFinished()
        && (ran < (double) firstLimit().toMillis()
            || (today.hasFinished() && !looksRegressed(plan)));
  }

  private Duration firstLimit() {
    return today.timings().stream()
        .filter(timing -> !timing.stopped())
        .map(timing -> Duration.ofMillis((long) (MOST_SLOWDOWN * timing.elapsed())))
        .min(Duration::compareTo)
        .orElse(longest);
  }

  /** A plan that was stopped gets longer the next time, since the server may have been busy. */
  private Duration limit(Executions plan) {
    return plan.hasFinished() || longestRun(plan) < (double) firstLimit().toMillis()
        ? Collections.max(List.of(firstLimit(), Duration.ofMillis((long) longestRun(plan))))
        : Duration.ofMillis((long) (2 * longestRun(plan)));
  }

  private static double longestRun(Executions plan) {
    return plan.timings().stream().mapToDouble(Timing::elapsed).max().orElse(0);
  }

  private TimingComparison comparison(Executions plan) {
    return new TimingComparison(today.timings(), plan.timings());
  }

  private void execute(
      Executions plan, Set<Index> indexes, Duration limit, Consumer<Plan> executed) {
    transaction.keepOnly(indexes);
    try {
      plan.timings().add(transaction.timer().time(call, Map.of(), plan.plan(), limit, executed));
    } catch (AmazeException failure) {
      if (failure.endsRun()
          || failure.is(SqlState.LOCK_NOT_AVAILABLE)
          || plan.equals(today)
          || !today.hasFinished()) {
        throw failure;
      }
      // A plan that fails where today's has not, as for want of temporary space, never ends.
      double elapsed = (double) limit(plan).toMillis() + SHORT_MILLISECONDS;
      plan.timings().add(new Timing(elapsed, Optional.empty(), 0, Optional.empty(), true));
    }
  }

  private static Duration shortest(Duration... limits) {
    Duration least = Collections.min(List.of(limits));
    return least.isNegative() ? Duration.ZERO : least;
  }
}
