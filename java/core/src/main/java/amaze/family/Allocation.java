package amaze.family;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Shares a budget among the tables of families: a knapsack, of which some items need others. */
final class Allocation {
  /**
   * Indexes that are built together for one tenant, or not at all.
   *
   * @param bytes what each takes of the budget. One that several offers have takes it once
   * @param needs indexes of other offers
   * @param preferred whether the search has chosen it
   */
  record Offer<T>(Map<T, Long> bytes, double milliseconds, Set<T> needs, boolean preferred) {
    double perByte() {
      return milliseconds
          / (double) Math.max(1, bytes.values().stream().mapToLong(each -> each).sum());
    }
  }

  private Allocation() {}

  /** The positions of the offers that are taken: the best of three greedy orders. */
  static <T> Set<Integer> of(List<Offer<T>> offers, long budget, int mostIndexes) {
    Comparator<Offer<T>> byDensity = Comparator.comparingDouble(offer -> -offer.perByte());
    Comparator<Offer<T>> preferredFirst = Comparator.comparing(offer -> !offer.preferred());
    Comparator<Offer<T>> bySaving = Comparator.comparingDouble(offer -> -offer.milliseconds());
    return Stream.of(preferredFirst.thenComparing(byDensity), byDensity, bySaving)
        .map(order -> greedy(offers, order, budget, mostIndexes))
        .max(
            Comparator.comparingDouble(
                taken -> taken.stream().mapToDouble(i -> offers.get(i).milliseconds()).sum()))
        .orElseThrow();
  }

  private static <T> Set<Integer> greedy(
      List<Offer<T>> offers, Comparator<Offer<T>> order, long budget, int mostIndexes) {
    Set<Integer> taken = new TreeSet<>();
    Set<T> built = new HashSet<>();
    long room = budget;
    Comparator<Integer> best = Comparator.comparing(offers::get, order);
    Queue<Integer> open = new PriorityQueue<>(best.thenComparing(Comparator.naturalOrder()));
    IntStream.range(0, offers.size()).forEach(open::add);
    Map<T, List<Integer>> waiting = new HashMap<>();
    while (!open.isEmpty()) {
      int position = open.remove();
      Offer<T> offer = offers.get(position);
      Optional<T> missing =
          offer.needs().stream().filter(each -> !built.contains(each)).findFirst();
      Map<T, Long> added = new HashMap<>(offer.bytes());
      added.keySet().removeIf(built::contains);
      long bytes = added.values().stream().mapToLong(each -> each).sum();
      if (missing.isPresent()) {
        waiting.computeIfAbsent(missing.get(), any -> new ArrayList<>()).add(position);
      } else if (bytes <= room && added.size() <= mostIndexes - built.size()) {
        taken.add(position);
        room -= bytes;
        built.addAll(added.keySet());
        added.keySet().forEach(index -> open.addAll(waiting.getOrDefault(index, List.of())));
      }
    }
    return taken;
  }
}
