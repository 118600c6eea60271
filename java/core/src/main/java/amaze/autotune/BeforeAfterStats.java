package amaze.autotune;

import static java.util.Objects.requireNonNull;

import amaze.apply.Build;
import amaze.apply.DropReason;
import amaze.apply.ManagedIndex;
import amaze.autotune.AffectedStatements.IndexUse;
import amaze.history.statements.ExecutionStats;
import amaze.history.statements.SnapshotDelta;
import amaze.history.statements.StatementHistory;
import amaze.history.statements.StatementHistory.Stretch;
import amaze.whatif.WhatIf;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The statements' figures on both sides of one build. */
final class BeforeAfterStats {
  private final ManagedIndex index;
  private final Scanned scanned;
  private final Map<String, Double> gains;
  private final Map<String, Double> weights;
  private final Set<String> planned;
  private final Map<String, Optional<Stretch>> latest = new HashMap<>();
  private final StatementHistory history;
  private final StatementHistory earlier;
  private final Instant built;
  private final Map<String, IndexUse> uses;
  private final Map<String, LatencyChangeTest> tests = new TreeMap<>();
  private final Map<IndexUse, Integer> alike = new EnumMap<>(IndexUse.class);

  /** The builds are all that amaze.builds has. */
  BeforeAfterStats(
      ManagedIndex index,
      Scanned scanned,
      WhatIf whatIf,
      StatementHistory history,
      List<Build> builds) {
    this.index = index;
    this.scanned = scanned;
    this.uses = AffectedStatements.of(index, scanned, whatIf);
    this.gains = AffectedStatements.gains(index, whatIf.workload());
    this.weights = AffectedStatements.weights(index, whatIf.workload());
    this.planned =
        AffectedStatements.readers(index, whatIf.workload())
            .flatMap(reader -> StatementHistory.key(reader.statement()).stream())
            .collect(Collectors.toSet());
    this.history = history;
    this.earlier = history.until(index.build().started());
    this.built = index.build().built().orElseThrow();
    MachineDrift drift = drift();
    for (String key : uses.keySet()) {
      Optional<Stretch> before = latest(key);
      Optional<ExecutionStats> after = history.firstAfter(key, built);
      if (before.isPresent() && after.isPresent()) {
        List<Double> logTimes = earlier.logTimesByPeriod(key, before.get().figures());
        ExecutionStats without = withoutDropped(key, before.get(), builds);
        LatencyChangeTest test = LatencyChangeTest.of(without, after.get(), drift, logTimes);
        tests.put(key, index.isDistributed() ? test.byTimeAlone() : test);
        alike.merge(uses.get(key), 1, Integer::sum);
      }
    }
  }

  ManagedIndex index() {
    return index;
  }

  Scanned scanned() {
    return scanned;
  }

  /**
   * Whether a statement has become faster through scans that the counters may not show. They may
   * have been reset, and a session reports its scans some seconds late.
   */
  boolean awaitsScans() {
    Predicate<String> mayScan =
        key -> planned.contains(key) || (scanned == Scanned.UNKNOWN && use(key) != IndexUse.WRITES);
    return scanned != Scanned.YES
        && tests.keySet().stream().filter(mayScan).anyMatch(this::isFaster);
  }

  /** One faster statement earns the index its verdict, so all of its kind are tested together. */
  boolean isFaster(String key) {
    return test(key).isFaster(alike.getOrDefault(use(key), 1));
  }

  /** As {@link AffectedStatements#gains}. */
  Map<String, Double> gains() {
    return new TreeMap<>(gains);
  }

  /** Its claim to a statement's change, beside that of other indexes. */
  double weight(String key) {
    return weights.getOrDefault(key, 1.0);
  }

  /** Of the statements that were called on both sides. */
  Map<String, LatencyChangeTest> tests() {
    return tests;
  }

  LatencyChangeTest test(String key) {
    return requireNonNull(tests.get(key));
  }

  IndexUse use(String key) {
    return requireNonNull(uses.get(key));
  }

  /**
   * Whether the same figures stand for a statement before both builds, so that they share its
   * change.
   */
  boolean shares(String key, BeforeAfterStats other) {
    return other.tests.containsKey(key) && latest(key).equals(other.latest(key));
  }

  private Optional<Stretch> latest(String key) {
    return latest.computeIfAbsent(key, earlier::latest);
  }

  /**
   * Milliseconds saved per call, as a share of the workload's time before the build.
   *
   * @param workload the statements that a prediction's share is of, too
   */
  double share(Map<String, Double> gains, Set<String> workload) {
    double all = 0;
    double saved = 0;
    Map<String, Double> counted = earlier.decayedCalls();
    counted.keySet().removeIf(key -> !workload.contains(key) && !gains.containsKey(key));
    for (Map.Entry<String, Double> calls : counted.entrySet()) {
      all += calls.getValue() * earlier.millisecondsPerCall(calls.getKey());
      saved += calls.getValue() * gains.getOrDefault(calls.getKey(), 0.0);
    }
    return all > 0 ? saved / all : 0;
  }

  /** What the statements that do the same work as before say of the machine's load. */
  private MachineDrift drift() {
    List<Double> ratios = new ArrayList<>();
    Predicate<ExecutionStats> enough = stats -> stats.calls() >= StatementHistory.ENOUGH;
    for (String key : earlier.decayedCalls().keySet()) {
      Optional<ExecutionStats> before = earlier.latest(key).map(Stretch::figures).filter(enough);
      Optional<ExecutionStats> after = history.firstAfter(key, built).filter(enough);
      if (!uses.containsKey(key)
          && before.isPresent()
          && after.isPresent()
          && after.get().worksLike(before.get())) {
        ratios.add(
            Math.log(after.get().millisecondsPerCall() / before.get().millisecondsPerCall()));
      }
    }
    return MachineDrift.of(ratios);
  }

  /** What an index that has gone since then did for a statement is not this one's doing. */
  private ExecutionStats withoutDropped(String key, Stretch before, List<Build> builds) {
    Instant firstQuiet =
        history.quietPeriodsSince(built).map(SnapshotDelta::began).findFirst().orElse(built);
    Predicate<Instant> between = end -> end.isAfter(before.ended()) && !end.isAfter(firstQuiet);
    double lost =
        builds.stream()
            .filter(build -> !build.has(DropReason.HANDED_OVER))
            .filter(build -> build.built().filter(before.ended()::isAfter).isPresent())
            .filter(build -> build.ended().filter(between).isPresent())
            .mapToDouble(build -> build.gains().getOrDefault(key, 0.0))
            .sum();
    ExecutionStats stats = before.figures();
    return stats.slowedBy(Math.max(0.01, 1 + lost / stats.millisecondsPerCall()));
  }
}
