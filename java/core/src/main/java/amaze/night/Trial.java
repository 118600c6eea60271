package amaze.night;

import static java.util.Objects.requireNonNull;

import amaze.apply.Build;
import amaze.apply.Fate;
import amaze.apply.Owned;
import amaze.traffic.Figures;
import amaze.traffic.Period;
import amaze.traffic.Traffic;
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
final class Trial {
  /** A median of fewer untouched statements says more about them than about the machine. */
  private static final int FEWEST_CONTROLS = 3;

  private final Owned index;
  private final Scanned scanned;
  private final Map<String, Double> gains;
  private final Map<String, Double> weights;
  private final Set<String> planned;
  private final Map<String, Optional<Traffic.Stretch>> latest = new HashMap<>();
  private final Traffic traffic;
  private final Traffic earlier;
  private final Instant built;
  private final Map<String, Ties.Kind> ties;
  private final Map<String, Shift> shifts = new TreeMap<>();

  /** The builds are all that the ledger has. */
  Trial(Owned index, Scanned scanned, WhatIf whatIf, Traffic traffic, List<Build> builds) {
    this.index = index;
    this.scanned = scanned;
    this.ties = Ties.of(index, scanned, whatIf);
    this.gains = Ties.gains(index, whatIf.workload());
    this.weights = Ties.weights(index, whatIf.workload());
    this.planned =
        Ties.readers(index, whatIf.workload())
            .flatMap(reader -> Traffic.key(reader.statement()).stream())
            .collect(Collectors.toSet());
    this.traffic = traffic;
    this.earlier = traffic.until(index.build().started());
    this.built = index.build().built().orElseThrow();
    double drift = drift();
    for (String key : ties.keySet()) {
      earlier
          .latest(key)
          .ifPresent(
              before ->
                  traffic
                      .firstAfter(key, built)
                      .ifPresent(
                          after ->
                              shifts.put(
                                  key,
                                  Shift.of(
                                      withoutDropped(key, before, builds),
                                      after,
                                      drift,
                                      earlier.nightlyLogTimes(key, before.figures())))));
    }
  }

  Owned index() {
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
                        || (scanned == Scanned.UNKNOWN && tie(key) != Ties.Kind.WRITES));
  }

  /** As {@link Ties#gains}. */
  Map<String, Double> gains() {
    return new TreeMap<>(gains);
  }

  /** Its claim to a statement's change, beside that of other indexes. */
  double weight(String key) {
    return weights.getOrDefault(key, 1.0);
  }

  /** Of the statements that were called on both sides. */
  Map<String, Shift> shifts() {
    return shifts;
  }

  Ties.Kind tie(String key) {
    return requireNonNull(ties.get(key));
  }

  /**
   * Whether the same figures stand for a statement before both builds, so that they share its
   * change.
   */
  boolean shares(String key, Trial other) {
    return other.shifts.containsKey(key) && latest(key).equals(other.latest(key));
  }

  private Optional<Traffic.Stretch> latest(String key) {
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
      Optional<Figures> before =
          earlier
              .latest(key)
              .map(Traffic.Stretch::figures)
              .filter(figures -> figures.calls() >= Traffic.ENOUGH);
      Optional<Figures> after =
          traffic.firstAfter(key, built).filter(figures -> figures.calls() >= Traffic.ENOUGH);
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
  private Figures withoutDropped(String key, Traffic.Stretch before, List<Build> builds) {
    Instant firstNight =
        traffic.periods().stream()
            .filter(period -> period.quiet() && !period.began().isBefore(built))
            .map(Period::began)
            .findFirst()
            .orElse(built);
    double lost =
        builds.stream()
            .filter(
                build ->
                    !build.has(Fate.HANDED_OVER)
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
