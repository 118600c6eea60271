package amaze.whatif;

import amaze.index.Index;
import amaze.plan.PlanEstimate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The plans seen for one statement. The planner picks the cheapest plan that it can, so a plan that
 * won among many indexes also wins among fewer, as long as those that it uses are still there.
 */
final class PlanCache {
  /** A plan, and the sets among which it has won. */
  private final class Entry {
    private final PlanEstimate predicted;
    private final List<Set<Index>> offers = new ArrayList<>();
    private PlanEstimate estimate;

    Entry(PlanEstimate predicted) {
      this.predicted = predicted;
      this.estimate = measured.corrected(predicted);
    }

    /** After the statement's measurements. */
    PlanEstimate estimate() {
      return estimate;
    }

    List<Set<Index>> offers() {
      return offers;
    }
  }

  /**
   * One for each set of indexes in use. The cheapest come first, unless they were seen to lose: the
   * planner takes costs within 1% for equal, and does not try every order of a wide join.
   */
  private final List<Entry> entries = new ArrayList<>();

  private final Set<Index> used = new LinkedHashSet<>();
  private final Map<Set<Index>, Entry> answered = new HashMap<>();
  private final MeasuredPlans measured = new MeasuredPlans();

  PlanCache(PlanEstimate today) {
    add(Set.of(), today);
  }

  /** Gives the plan that stands from now on: the first that was seen with the same indexes. */
  PlanEstimate add(Set<Index> offered, PlanEstimate estimate) {
    return enter(offered, estimate).estimate();
  }

  /**
   * Takes the plan that the planner has picked among built indexes, and its time. What hypothetical
   * indexes have shown to the contrary is forgotten.
   */
  void addMeasured(Set<Index> offered, PlanEstimate estimate, Measurement measurement) {
    Entry winner = enter(offered, estimate);
    Set<Entry> refuted = new HashSet<>();
    for (Entry entry : entries) {
      if (!entry.equals(winner)
          && isPossible(entry, offered)
          && entry.offers().removeIf(earlier -> earlier.containsAll(offered))) {
        refuted.add(entry);
      }
    }
    answered
        .entrySet()
        .removeIf(each -> refuted.contains(each.getValue()) && !each.getKey().isEmpty());
    // A plan whose own indexes give another plan has that plan's time.
    Set<Index> needs = estimate.used().keySet();
    refuted.removeIf(
        entry ->
            !entry.predicted.used().keySet().containsAll(needs)
                || measured.of(entry.predicted).isPresent());
    refuted.add(winner);
    refuted.stream()
        .filter(entry -> !entry.predicted.used().isEmpty())
        .forEach(entry -> measured.put(entry.predicted, measurement));
    entries.forEach(entry -> entry.estimate = measured.corrected(entry.predicted));
  }

  Optional<Measurement> measurement(PlanEstimate plan) {
    return measured.of(plan);
  }

  private Entry enter(Set<Index> offered, PlanEstimate estimate) {
    Set<Index> needs = estimate.used().keySet();
    Entry entry =
        entries.stream()
            .filter(each -> each.estimate().used().keySet().equals(needs))
            .findFirst()
            .orElseGet(() -> insert(estimate));
    entry.offers().add(offered);
    overtake(entry, offered);
    answered.put(offered, entry);
    return entry;
  }

  /** The plan that the planner would pick, if that follows from those seen. */
  Optional<PlanEstimate> known(Set<Index> indexes) {
    return Optional.ofNullable(answered.computeIfAbsent(indexes, this::derive))
        .map(Entry::estimate);
  }

  /** The cheapest plan seen that these indexes allow. The planner's own choice is no worse. */
  PlanEstimate bestSeen(Set<Index> indexes) {
    int first = 0;
    while (!isPossible(entries.get(first), indexes)) {
      first++;
    }
    return entries.get(first).estimate();
  }

  /**
   * Forgets all that rests on the costs of these indexes, and gives the indexes of each such plan.
   */
  List<Set<Index>> forget(Set<Index> indexes) {
    List<Entry> stale =
        entries.stream()
            .filter(entry -> !Collections.disjoint(indexes, entry.estimate().used().keySet()))
            .toList();
    entries.removeAll(stale);
    answered.clear();
    used.clear();
    for (Entry entry : entries) {
      used.addAll(entry.estimate().used().keySet());
      entry
          .offers()
          .replaceAll(
              offered ->
                  offered.stream()
                      .filter(index -> !indexes.contains(index))
                      .collect(Collectors.toSet()));
    }
    return stale.stream().map(entry -> entry.estimate().used().keySet()).toList();
  }

  List<PlanEstimate> plans() {
    return entries.stream().map(Entry::estimate).toList();
  }

  Set<Index> used() {
    return Collections.unmodifiableSet(used);
  }

  /** The plans seen that use this index, with whatever others. */
  Stream<PlanEstimate> using(Index index) {
    return used.contains(index)
        ? entries.stream().map(Entry::estimate).filter(estimate -> estimate.uses(index))
        : Stream.of();
  }

  /** Today's plan stays last, even if the planner has preferred one of the same cost or more. */
  private Entry insert(PlanEstimate estimate) {
    int place = 0;
    while (place < entries.size() - 1 && entries.get(place).estimate().cost() <= estimate.cost()) {
      place++;
    }
    Entry entry = new Entry(estimate);
    for (int later = place; later < entries.size() - 1; later++) {
      if (entries.get(later).offers().stream().anyMatch(offered -> isPossible(entry, offered))) {
        place = later + 1;
      }
    }
    entries.add(place, entry);
    used.addAll(estimate.used().keySet());
    return entry;
  }

  /** The plans that have just lost go behind the winner, but not behind today's. */
  private void overtake(Entry winner, Set<Index> offered) {
    int place = entries.indexOf(winner);
    if (place < entries.size() - 1) {
      entries
          .subList(0, place + 1)
          .sort(Comparator.comparing(other -> !other.equals(winner) && isPossible(other, offered)));
    }
  }

  private @Nullable Entry derive(Set<Index> indexes) {
    for (Entry entry : entries) {
      if (isPossible(entry, indexes)) {
        for (Set<Index> offered : entry.offers()) {
          if (offered.size() >= indexes.size() && offered.containsAll(indexes)) {
            return entry;
          }
        }
      }
    }
    return null;
  }

  private static boolean isPossible(Entry entry, Set<Index> indexes) {
    return indexes.containsAll(entry.estimate().used().keySet());
  }
}
