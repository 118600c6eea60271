package amaze.whatif;

import amaze.index.Index;
import amaze.plan.Estimate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The plans seen for one statement. The planner picks the cheapest plan that it can, so a plan that
 * won among many indexes also wins among fewer, as long as those that it uses are still there.
 */
final class PlanCache {
  private record Entry(Set<Index> offered, Estimate estimate) {}

  private final List<Entry> entries = new ArrayList<>();
  private final Map<Set<Index>, Estimate> answered = new HashMap<>();

  PlanCache(Estimate today) {
    add(Set.of(), today);
  }

  void add(Set<Index> offered, Estimate estimate) {
    entries.add(new Entry(offered, estimate));
    answered.put(offered, estimate);
  }

  /** The plan that the planner would pick, if that follows from those seen. */
  Optional<Estimate> known(Set<Index> indexes) {
    return Optional.ofNullable(
        answered.computeIfAbsent(
            indexes,
            any ->
                possibleWith(indexes)
                    .filter(entry -> entry.offered().containsAll(indexes))
                    .map(Entry::estimate)
                    .findFirst()
                    .orElse(null)));
  }

  /** The cheapest plan seen that these indexes allow. The planner's own choice is no worse. */
  Estimate bestSeen(Set<Index> indexes) {
    return possibleWith(indexes)
        .map(Entry::estimate)
        .min(Comparator.comparingDouble(Estimate::cost))
        .orElseThrow();
  }

  /** The plans seen that use this index, with whatever others. */
  Stream<Estimate> using(Index index) {
    return entries.stream().map(Entry::estimate).filter(estimate -> estimate.uses(index));
  }

  private Stream<Entry> possibleWith(Set<Index> indexes) {
    return entries.stream().filter(entry -> indexes.containsAll(entry.estimate().used().keySet()));
  }
}
