package amaze.cost;

import amaze.catalog.Column;
import amaze.catalog.RowSample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Counts the join of some samples without forming it. From the leaves of a spanning tree up, each
 * relation tells its parent how many joined rows each of its key values has, as in Yannakakis's
 * algorithm for acyclic joins.
 */
record JoinTree(SampledRelation relation, List<JoinTree> children) {
  /**
   * A count on samples.
   *
   * @param hits the sampled rows of the root that take part
   * @param unit about what one more of those would add
   */
  record Count(double rows, int hits, double unit) {}

  /** Takes a row of the root, with the joined rows that it stands for. */
  private interface Visitor {
    void visit(int row, double rows);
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
    double[] sums = new double[2];
    double unit =
        scan(
            (row, rows) -> {
              sums[0] += rows;
              sums[1]++;
            });
    double cycles = selectivityOfCycles();
    int hits = (int) sums[1];
    return new Count(cycles * sums[0], hits, cycles * (hits > 0 ? sums[0] / hits : unit));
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

  /** Visits the rows that join all children, and gives what such a row is expected to stand for. */
  private double scan(Visitor visitor) {
    RowSample sample = relation.sample();
    int[][] matches = new int[children.size()][];
    double[][] joined = new double[children.size()][];
    double unit = relation.meanWeight();
    for (int i = 0; i < matches.length; i++) {
      JoinTree child = children.get(i);
      List<Integer> classes = relation.sharedWith(child.relation);
      List<Column> theirs = child.relation.columns(classes);
      matches[i] = sample.match(relation.columns(classes), child.relation.sample(), theirs);
      joined[i] = new double[child.relation.sample().distinct(theirs)];
      unit *= child.sumByValue(theirs, joined[i]);
    }
    for (int row : relation.rows()) {
      double rows = sample.weight(row);
      for (int i = 0; i < matches.length && rows > 0; i++) {
        int value = matches[i][row];
        rows = value < 0 ? 0 : rows * joined[i][value];
      }
      if (rows > 0) {
        visitor.visit(row, rows);
      }
    }
    return unit;
  }

  /** Adds up its joined rows by their value of some columns, and gives the mean of those sums. */
  private double sumByValue(List<Column> columns, double[] sums) {
    int[] values = relation.sample().match(columns, relation.sample(), columns);
    double[] totals = new double[2];
    double unit =
        scan(
            (row, rows) -> {
              if (values[row] >= 0) {
                totals[0] += rows;
                totals[1] += sums[values[row]] == 0 ? 1 : 0;
                sums[values[row]] += rows;
              }
            });
    return totals[1] > 0 ? totals[0] / totals[1] : unit;
  }
}
