package amaze.baseline;

import static java.util.Objects.requireNonNull;

import amaze.catalog.Bytes;
import amaze.index.Index;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The budget and the limit on the count, and what indexes take of them. */
final class RemainingBudget {
  private final WhatIfOptimizer optimizer;
  private final long budget;
  private final int maxIndexes;
  private final Map<Index, Long> sizes;

  RemainingBudget(WhatIfOptimizer optimizer, Bytes budget, int maxIndexes) {
    this(optimizer, budget, maxIndexes, new HashMap<>());
  }

  private RemainingBudget(
      WhatIfOptimizer optimizer, Bytes budget, int maxIndexes, Map<Index, Long> sizes) {
    this.sizes = sizes;
    this.optimizer = optimizer;
    this.budget = budget.value();
    this.maxIndexes = maxIndexes;
  }

  /** Another budget, with the sizes that are known. */
  RemainingBudget within(Bytes other) {
    return new RemainingBudget(optimizer, other, maxIndexes, sizes);
  }

  long budget() {
    return budget;
  }

  /** Sizes many at once, which is far quicker than one by one. */
  void measure(Collection<Index> indexes) {
    List<Index> unknown =
        indexes.stream().filter(index -> !sizes.containsKey(index)).distinct().toList();
    if (!unknown.isEmpty()) {
      List<Bytes> measured = optimizer.sizes(unknown);
      for (int i = 0; i < unknown.size(); i++) {
        sizes.put(unknown.get(i), Math.max(1, measured.get(i).value()));
      }
    }
  }

  /** In bytes, and never 0. */
  long size(Index index) {
    if (!sizes.containsKey(index)) {
      measure(List.of(index));
    }
    return requireNonNull(sizes.get(index));
  }

  long size(Collection<Index> indexes) {
    return indexes.stream().mapToLong(this::size).sum();
  }

  boolean fits(Collection<Index> indexes) {
    return fits(indexes.size(), size(indexes));
  }

  boolean fits(int count, long bytes) {
    return count <= maxIndexes && bytes <= budget;
  }

  /** Those that would fit if each were the only one. */
  Set<Index> affordable(Collection<Index> indexes) {
    measure(indexes);
    return IndexTransformations.sorted(
        indexes.stream().filter(index -> fits(List.of(index))).toList());
  }

  /**
   * How much nearer to fitting a change brings a set: in bytes while it is over the budget, and
   * then in indexes. Bytes beyond those that must go count for nothing.
   */
  long relief(Set<Index> before, Set<Index> after) {
    long size = size(before);
    return size > budget
        ? size - Math.max(budget, size(after))
        : size(after) > budget ? 0 : before.size() - after.size();
  }

  /** The most valuable first: for its size if the set is over the budget, or else outright. */
  List<Index> rank(Set<Index> set, Map<Index, Double> worth) {
    return rank(set, worth, size(set) > budget);
  }

  List<Index> rank(Set<Index> set, Map<Index, Double> worth, boolean perByte) {
    measure(set);
    Comparator<Index> best =
        Comparator.comparingDouble(
            index -> -worth.getOrDefault(index, 0.0) / (perByte ? (double) size(index) : 1));
    return set.stream().sorted(best.thenComparing(IndexTransformations.ORDER)).toList();
  }

  /**
   * A greedy knapsack: adds what is worth something and fits, by worth per byte. Where the count
   * runs out before the bytes do, taking them by worth alone may give more.
   */
  Set<Index> fill(Set<Index> start, Map<Index, Double> worth) {
    Set<Index> perByte = fill(start, worth, true);
    if (perByte.size() < maxIndexes) {
      return perByte;
    }
    Set<Index> outright = fill(start, worth, false);
    return sum(outright, worth) > sum(perByte, worth) ? outright : perByte;
  }

  private Set<Index> fill(Set<Index> start, Map<Index, Double> worth, boolean perByte) {
    Set<Index> set = IndexTransformations.sorted(start);
    for (Index index : rank(worth.keySet(), worth, perByte)) {
      if (worth.getOrDefault(index, 0.0) > 0 && set.add(index) && !fits(set)) {
        set.remove(index);
      }
    }
    return set;
  }

  private static double sum(Set<Index> set, Map<Index, Double> worth) {
    return set.stream().mapToDouble(index -> worth.getOrDefault(index, 0.0)).sum();
  }
}
