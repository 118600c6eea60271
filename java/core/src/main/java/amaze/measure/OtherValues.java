package amaze.measure;

import amaze.apply.RollbackTransaction;
import amaze.index.Index;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.SqlState;
import amaze.trial.CallTimer.CallPlan;
import amaze.trial.DrawnCalls;
import amaze.trial.Timing;
import amaze.whatif.Measurement;
import amaze.workload.ReplayedCall;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Looks among a statement's {@link DrawnCalls} for one that a set of indexes leads into a slow
 * plan. No index can be hidden from the statement here, so such a call counts only if it loses more
 * than the known call gains.
 */
final class OtherValues {
  private static final double LONGEST_MILLISECONDS = 30_000;

  private final List<ReplayedCall> drawn;
  private final double calls;
  private final RollbackTransaction transaction;

  /** By a plan's nodes, the milliseconds that its call loses at least. */
  private final Map<List<String>, Double> losses = new HashMap<>();

  OtherValues(List<ReplayedCall> drawn, double calls, RollbackTransaction transaction) {
    this.drawn = drawn;
    this.calls = calls;
    this.transaction = transaction;
  }

  /**
   * A slow plan under a set of built indexes, if one is found.
   *
   * @param known the plans of the real calls under it
   * @param gain the milliseconds that one of those gains
   */
  Optional<CallPlan> slowPlan(
      Set<Index> indexes, Collection<CallPlan> known, double gain, Deadline deadline) {
    Set<List<String>> timed = known.stream().map(CallPlan::nodes).collect(Collectors.toSet());
    Map<ReplayedCall, CallPlan> others = new LinkedHashMap<>();
    transaction.keepOnly(indexes);
    for (ReplayedCall call : drawn) {
      if (others.size() < DrawnCalls.MOST_PLANS && !deadline.passed()) {
        AmazeException.attempt(() -> transaction.timer().plan(call, Map.of()))
            .filter(plan -> !Collections.disjoint(plan.indexes(), transaction.names().keySet()))
            .filter(plan -> timed.add(plan.nodes()))
            .ifPresent(plan -> others.put(call, plan));
      }
    }
    for (Map.Entry<ReplayedCall, CallPlan> other : others.entrySet()) {
      CallPlan plan = other.getValue();
      if (!deadline.passed()
          && losses.computeIfAbsent(
                  plan.nodes(), any -> loss(other.getKey(), plan, indexes, gain, deadline))
              > gain) {
        return Optional.of(plan);
      }
    }
    return Optional.empty();
  }

  /** A call that is over within the gain cannot lose more, and needs no time of today. */
  private double loss(
      ReplayedCall call, CallPlan plan, Set<Index> indexes, double gain, Deadline deadline) {
    try {
      transaction.keepOnly(indexes);
      Timing first = time(call, plan, gain, deadline);
      if (!first.stopped() && !Measurement.isRegression(gain, first.elapsed(), calls)) {
        return 0;
      }
      transaction.keepOnly(Set.of());
      Timing today =
          time(call, transaction.timer().plan(call, Map.of()), LONGEST_MILLISECONDS, deadline);
      double before = today.elapsed();
      if (today.stopped()) {
        return 0;
      }
      transaction.keepOnly(indexes);
      double enough = Math.max(DrawnCalls.LEAST_SLOWDOWN * before, before + gain);
      double after = time(call, plan, 1.5 * enough, deadline).elapsed();
      return after > enough && Measurement.isRegression(before, after, calls) ? after - before : 0;
    } catch (AmazeException failure) {
      if (failure.throwIfFatal().is(SqlState.LOCK_NOT_AVAILABLE)) {
        throw failure;
      }
      // Drawn values can make any statement fail.
      return 0;
    }
  }

  private Timing time(ReplayedCall call, CallPlan plan, double milliseconds, Deadline deadline) {
    double limit = Math.min(milliseconds, (double) deadline.remaining().toMillis());
    return transaction
        .timer()
        .time(call, Map.of(), plan, Duration.ofMillis((long) Math.max(0, limit)), any -> {});
  }
}
