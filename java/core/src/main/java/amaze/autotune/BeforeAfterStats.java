package amaze.autotune;

import static java.util.Objects.requireNonNull;

import amaze.apply.Build;
import amaze.apply.DropReason;
import amaze.apply.ManagedIndex;
import amaze.history.statements.ExecutionStats;
import amaze.history.statements.SnapshotDelta;
import amaze.history.statements.StatementHistory;
import amaze.whatif.WhatIf;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The statements' figures on both sides of one build. */
final class BeforeAfterStats {
  /** A median of fewer untouched statements says more about them than about the machine. */
  private static final int FEWEST_CONTROLS = 3;

  private final ManagedIndex index;
  private final Scanned scanned;
  private final Map<String, Double> gains;
  private final Map<String, Double> weights;
  private final Set<String> planned;
  private final Map<String, Optional<StatementHistory.Stretch>> latest = new HashMap<>();
  private final StatementHistory statementHistory;
  private final StatementHistory earlier;
  private final Instant built;
  private final Map<String, AffectedStatements.Kind> ties;
  private final Map<String, LatencyChangeTest> shifts = new TreeMap<>();

  /** The builds are all that the ledger has. */
  BeforeAfterStats(
      ManagedIndex index,
      Scanned scanned,
      WhatIf whatIf,
      StatementHistory statementHistory,
      List<Build> builds) {
    this.index = index;
    this.scanned = scanned;
    this.ties = AffectedStatements.of(index, scanned, whatIf);
    this.gains = AffectedStatements.gains(index, whatIf.workload());
    this.weights = AffectedStatements.weights(index, whatIf.workload());
    this.planned =
        AffectedStatements.readers(index, whatIf.workload())
            .flatMap(reader -> StatementHistory.key(reader.statement()).stream())
            .collect(Collectors.toSet());
    this.statementHistory = statementHistory;
    this.earlier = statementHistory.until(index.build().started());
    this.built = index.build().built().orElseThrow();
    double drift = drift();
    for (String key : ties.keySet()) {
      earlier
          .latest(key)
          .ifPresent(
              before ->
                  statementHistory
                      .firstAfter(key, built)
                      .ifPresent(
                          after ->
                              shifts.put(
                                  key,
                                  LatencyChangeTest.of(
                                      withoutDropped(key, before, builds),
                                      after,
                                      drift,
                                      earlier.nightlyLogTimes(key, before.figures())))));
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
    return scanned != Scanned.YES
        && shifts.entrySet().stream()
            .filter(each -> each.getValue().isFaster())
            .map(Map.Entry::getKey)
            .anyMatch(
                key ->
                    planned.contains(key)
                        || (scanned == Scanned.UNKNOWN
                            && tie(key) != AffectedStatements.Kind.WRITES));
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
  Map<String, LatencyChangeTest> shifts() {
    return shifts;
  }

  AffectedStatements.Kind tie(String key) {
    return requireNonNull(ties.get(key));
  }

  /**
   * Whether the same figures stand for a statement before both builds, so that they share its
   * change.
   */
  boolean shares(String key, BeforeAfterStats other) {
    return other.shifts.containsKey(key) && latest(key).equals(other.latest(key));
  }

  private Optional<StatementHistory.Stretch> latest(String key) {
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
    Map<String, Double> counted = earlier.blendedCalls();
    counted.keySet().removeIf(key -> !workload.contains(key) && !gains.containsKey(key));
    for (Map.Entry<String, Double> calls : counted.entrySet()) {
      all +=
          calls.getValue()
              * earlier.latestOfAnyKind(calls.getKey()).figures().millisecondsPerCall();
      saved += calls.getValue() * gains.getOrDefault(calls.getKey(), 0.0);
    }
    return all > 0 ? saved / all : 0;
  }

  /** What the statements that do the same work as before say of the machine's load. */
  private double drift() {
    List<Double> ratios = new ArrayList<>();
    for (String key : earlier.blendedCalls().keySet()) {
      Optional<ExecutionStats> before =
          earlier
              .latest(key)
              .map(StatementHistory.Stretch::figures)
              .filter(stats -> stats.calls() >= StatementHistory.ENOUGH);
      Optional<ExecutionStats> after =
          statementHistory
              .firstAfter(key, built)
              .filter(stats -> stats.calls() >= StatementHistory.ENOUGH);
      if (!ties.containsKey(key)
          && before.isPresent()
          && after.isPresent()
          && after.get().worksLike(before.get())) {
        ratios.add(
            Math.log(after.get().millisecondsPerCall() / before.get().millisecondsPerCall()));
      }
    }
    Collections.sort(ratios);
    // A machine that seems to have become faster must not make an unchanged statement look slower.
    return ratios.size() < FEWEST_CONTROLS ? 0 : Math.max(0, ratios.get(ratios.size() / 2));
  }

  /** What an index that has gone since then did for a statement is not this one's doing. */
  private ExecutionStats withoutDropped(
      String key, StatementHistory.Stretch before, List<Build> builds) {
    Instant firstNight =
        statementHistory.periods().stream()
            .filter(period -> period.quiet() && !period.began().isBefore(built))
            .map(SnapshotDelta::began)
            .findFirst()
            .orElse(built);
    double lost =
        builds.stream()
            .filter(
                build ->
                    !build.has(DropReason.HANDED_OVER)
                        && build.built().filter(before.ended()::isAfter).isPresent())
            .filter(
                build ->
                    build
                        .ended()
                        .filter(end -> end.isAfter(before.ended()) && !end.isAfter(firstNight))
                        .isPresent())
            .mapToDouble(build -> build.gains().getOrDefault(key, 0.0))
            .sum();
    return before
        .figures()
        .slowedBy(Math.max(0.01, 1 + lost / before.figures().millisecondsPerCall()));
  }
}
