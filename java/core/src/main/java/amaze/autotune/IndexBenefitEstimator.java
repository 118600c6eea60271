package amaze.autotune;

import amaze.apply.Build;
import amaze.apply.DropReason;
import amaze.apply.ManagedIndex;
import amaze.cost.Prices;
import amaze.history.statements.SnapshotDelta;
import amaze.history.statements.StatementHistory;
import amaze.index.Index;
import amaze.pipeline.PlannedWorkload;
import amaze.plan.PlanEstimate;
import amaze.spi.AmazeException;
import amaze.whatif.PlanTimes;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the workload would lose without one of amaze's indexes, in milliseconds. */
final class IndexBenefitEstimator {
  /** A plan without the index that is within this share of today's is as good. */
  private static final double NO_LOSS = 0.1;

  /** Use within this time counts as current, also where one call follows another at once. */
  private static final Duration RECENT = Duration.ofHours(12);

  /** Calls on so many days in a row are no monthly job, so their end means that they have ended. */
  private static final int DAILY = 7;

  private final WhatIf whatIf;
  private final Map<Build, Long> scans;
  private final StatementHistory history;
  private final Map<String, Double> calls;

  /** Each statement's calls in its busiest period, which do not fade as the decayed ones do. */
  private final Map<String, Double> peaks = new HashMap<>();

  /** The scans are those since the last tuning run. */
  IndexBenefitEstimator(PlannedWorkload plans, StatementHistory history, Map<Build, Long> scans) {

    this.whatIf = plans.whatIf();
    this.scans = scans;
    this.history = history;
    this.calls = history.decayedCalls();
    for (SnapshotDelta period : history.periods()) {
      new StatementHistory(List.of(period))
          .decayedCalls()
          .forEach((key, count) -> peaks.merge(key, count, Math::max));
    }
  }

  /** Why the workload does not tell what an index is worth, if it does not. */
  Optional<String> whyUnknown(ManagedIndex index, Instant now) {
    Build build = index.build();
    Instant recent = now.minus(RECENT);
    boolean inUse =
        build.lastUsed().isAfter(recent)
            && (scans.getOrDefault(build, 0L) > 0
                || AffectedStatements.readers(index, whatIf.workload()).findAny().isPresent());
    Optional<String> uncounted = build.uncountedSince(inUse ? recent : build.lastUsed());
    if (uncounted.isPresent() || inUse || hadOnlyDailyUse(build)) {
      return uncounted;
    }
    return Optional.of(
        "no use was seen since the last tuning run, and a monthly or quarterly job may need it");
  }

  /** Whether each statement that it was seen to speed up ran daily until its last use. */
  private boolean hadOnlyDailyUse(Build build) {
    List<SnapshotDelta> periods =
        history.until(build.lastUsed()).periods().stream().filter(SnapshotDelta::quiet).toList();
    List<String> served = served(build).keySet().stream().toList();
    return periods.size() >= DAILY
        && !served.isEmpty()
        && periods.stream()
            .skip(periods.size() - DAILY)
            .allMatch(period -> period.figures().keySet().containsAll(served));
  }

  private static Map<String, Double> served(Build build) {
    Map<String, Double> gains = build.gains();
    gains.values().removeIf(gain -> gain <= 0);
    return gains;
  }

  /** A job that runs seldom counts with a whole run, however long ago that was. */
  private double callsOf(String key) {
    return Math.max(calls.getOrDefault(key, 0.0), peaks.getOrDefault(key, 0.0));
  }

  EvictionCandidate of(ManagedIndex index, List<Build> builds) {
    Build build = index.build();
    Map<String, Double> recorded = build.gains();
    List<PlannedStatement> readers = AffectedStatements.readers(index, whatIf.workload()).toList();
    double value = 0;
    for (PlannedStatement reader : readers) {
      Optional<String> key = StatementHistory.key(reader.statement());
      Optional<Double> known =
          key.map(recorded::get)
              .map(
                  gain ->
                      gain * index.growth() * callsOf(key.orElseThrow()) * share(reader, readers));
      double toPeak =
          key.filter(calls::containsKey)
              .map(its -> callsOf(its) / calls.getOrDefault(its, 1.0))
              .orElse(1.0);
      Optional<Double> hidden = lossWhenHidden(reader, index);
      boolean replaceable =
          hidden.filter(loss -> loss < NO_LOSS * reader.milliseconds()).isPresent();
      double estimated = toPeak * hidden.orElse(pass(index) * reader.statement().calls());
      value += replaceable ? 0 : known.orElse(estimated);
    }
    long scanned = scans.getOrDefault(build, 0L);
    if (readers.isEmpty() && scanned > 0) {
      // Something that amaze cannot plan relies on it.
      double known =
          recorded.entrySet().stream()
              .mapToDouble(gain -> gain.getValue() * calls.getOrDefault(gain.getKey(), 0.0))
              .sum();
      value = known > 0 ? known : pass(index) * scanned;
    }
    for (Map.Entry<String, Double> gain : served(build).entrySet()) {
      if (!calls.containsKey(gain.getKey())) {
        value += gain.getValue() * index.growth() * callsOf(gain.getKey());
      }
    }
    Optional<Index> definition = AffectedStatements.definition(index, whatIf.workload());
    double maintenance =
        definition
            .map(each -> whatIf.seen().bestEffect(each, PlanTimes.PREDICTED).maintenance())
            .orElse(0.0);
    long evictions =
        builds.stream()
            .filter(other -> other.has(DropReason.EVICTED) && definition.isPresent())
            .filter(other -> other.indexOn(definition.get().table()).equals(definition))
            .count();
    return new EvictionCandidate(build, definition, build.size(), value - maintenance, evictions);
  }

  /**
   * A recorded gain is that of all classes of a statement's calls, which share it by their time.
   */
  private static double share(PlannedStatement reader, List<PlannedStatement> readers) {
    Optional<String> key = StatementHistory.key(reader.statement());
    double all =
        readers.stream()
            .filter(other -> StatementHistory.key(other.statement()).equals(key))
            .mapToDouble(PlannedStatement::milliseconds)
            .sum();
    return all > 0 ? reader.milliseconds() / all : 1;
  }

  private Optional<Double> lossWhenHidden(PlannedStatement reader, ManagedIndex index) {
    return AmazeException.attempt(
            () -> whatIf.estimateWithout(reader, index.oids()).map(PlanEstimate::ratio))
        .flatMap(ratio -> ratio)
        .map(ratio -> reader.milliseconds() * Math.max(0, ratio - 1));
  }

  /** The milliseconds of one scan of its table. */
  private double pass(ManagedIndex index) {
    double pages =
        whatIf.workload().tables().stream()
            .filter(table -> table.oid() == index.tableOid())
            .mapToDouble(table -> (double) table.storage().pages())
            .sum();
    return Prices.SHIPPED.seqScan(pages, index.tableRows());
  }
}
