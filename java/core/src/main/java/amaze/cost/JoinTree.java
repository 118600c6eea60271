package amaze.cost;

import amaze.catalog.Column;
import amaze.catalog.RowSample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Counts the join of some samples without forming it. Along a spanning tree, each relation tells
 * its parent how many joined rows a key value has, as in Yannakakis's algorithm for acyclic joins.
 */
record JoinTree(SampledRelation relation, List<JoinTree> children) {
  /**
   * A count on samples.
   *
   * @param hits the sampled rows of the root that take part
   * @param unit about what one more of those would add
   */
  record Count(double rows, int hits, double unit) {}

  /** Finds the joined rows of a subtree for rows of its parent. Each key value is counted once. */
  private static final class Lookup {
    private final SampledRelation child;
    private final RowSample.Groups groups;
    private final int[] values;
    private final Lookup[] below;
    private double[] known = new double[0];

    Lookup(SampledRelation parent, JoinTree subtree) {
      child = subtree.relation;
      List<Integer> classes = parent.sharedWith(child);
      groups = child.sample().groups(child.columns(classes));
      values = parent.sample().match(parent.columns(classes), groups);
      below = subtree.lookups();
    }

    double rowsJoining(int parentRow) {
      int value = values[parentRow];
      if (value < 0) {
        return 0;
      }
      int start = groups.start(value);
      int end = groups.start(value + 1);
      if (end - start == 1) {
        return rowsOf(groups.row(start));
      }
      if (known.length == 0) {
        known = new double[groups.count()];
        Arrays.fill(known, -1);
      }
      if (known[value] < 0) {
        double sum = 0;
        for (int place = start; place < end; place++) {
          sum += rowsOf(groups.row(place));
        }
        known[value] = sum;
      }
      return known[value];
    }

    /** About what a row of the parent is multiplied by, if it joins at all. */
    double fanOut() {
      return Math.max(1, (double) child.count() / Math.max(1, groups.count())) * unit(child, below);
    }

    private double rowsOf(int row) {
      return child.rows().get(row) ? joined(child, row, below) : 0;
    }
  }

  /**
   * Of the relations that are joined to the most thinly sampled one, which becomes the root. Edges
   * with more columns come first, which keeps every equality of an acyclic join.
   */
  static JoinTree spanning(List<SampledRelation> relations) {
    List<SampledRelation> open = new ArrayList<>(relations);
    open.sort(
        Comparator.comparingDouble(SampledRelation::meanWeight)
            .thenComparingDouble(SampledRelation::weight)
            .reversed());
    List<JoinTree> nodes =
        new ArrayList<>(List.of(new JoinTree(open.remove(0), new ArrayList<>())));
    while (true) {
      JoinTree parent = null;
      SampledRelation child = null;
      int most = 0;
      for (JoinTree node : nodes) {
        for (SampledRelation other : open) {
          int shared = node.relation.sharedWith(other).size();
          if (shared > most) {
            most = shared;
            parent = node;
            child = other;
          }
        }
      }
      if (parent == null || child == null) {
        return nodes.get(0);
      }
      open.remove(child);
      nodes.add(new JoinTree(child, new ArrayList<>()));
      parent.children.add(nodes.get(nodes.size() - 1));
    }
  }

  Stream<JoinTree> nodes() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(JoinTree::nodes));
  }

  List<SampledRelation> relations() {
    return nodes().map(JoinTree::relation).toList();
  }

  /** Those without which the rest stays joined, the most thinly sampled first. */
  List<SampledRelation> leaves() {
    return nodes()
        .filter(node -> node.children.size() <= (node.relation.equals(relation) ? 1 : 0))
        .map(JoinTree::relation)
        .sorted(Comparator.comparingDouble(each -> -each.meanWeight()))
        .toList();
  }

  Count count() {
    BitSet open = (BitSet) relation.rows().clone();
    children.forEach(child -> open.and(relation.matching(child.relation)));
    Lookup[] lookups = lookups();
    double sum = 0;
    int hits = 0;
    for (int row = open.nextSetBit(0); row >= 0; row = open.nextSetBit(row + 1)) {
      double rows = joined(relation, row, lookups);
      sum += rows;
      hits += rows > 0 ? 1 : 0;
    }
    double cycles = selectivityOfCycles();
    return new Count(
        cycles * sum, hits, cycles * (hits > 0 ? sum / hits : unit(relation, lookups)));
  }

  /** The equalities that no edge of the tree holds count as in the planner. */
  private double selectivityOfCycles() {
    Map<Integer, List<Column>> unmatched = new HashMap<>();
    relation.keys().forEach((key, column) -> unmatched.put(key, new ArrayList<>(List.of(column))));
    nodes()
        .forEach(
            node ->
                node.children.forEach(
                    child ->
                        child
                            .relation
                            .keys()
                            .forEach(
                                (key, column) -> {
                                  if (!node.relation.keys().containsKey(key)) {
                                    unmatched
                                        .computeIfAbsent(key, any -> new ArrayList<>())
                                        .add(column);
                                  }
                                })));
    double selectivity = 1;
    for (List<Column> columns : unmatched.values()) {
      double distinct = columns.stream().mapToDouble(Column::distinct).max().orElse(1);
      selectivity /= Math.pow(Math.max(1, distinct), columns.size() - 1);
    }
    return selectivity;
  }

  private Lookup[] lookups() {
    return children.stream().map(child -> new Lookup(relation, child)).toArray(Lookup[]::new);
  }

  /** The joined rows that one sampled row stands for. */
  private static double joined(SampledRelation relation, int row, Lookup[] children) {
    double rows = relation.sample().weight(row);
    for (int i = 0; i < children.length && rows > 0; i++) {
      rows *= children[i].rowsJoining(row);
    }
    return rows;
  }

  private static double unit(SampledRelation relation, Lookup[] children) {
    return Arrays.stream(children)
        .mapToDouble(Lookup::fanOut)
        .reduce(relation.meanWeight(), (a, b) -> a * b);
  }
}
