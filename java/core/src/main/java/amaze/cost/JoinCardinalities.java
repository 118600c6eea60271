package amaze.cost;

import amaze.catalog.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The rows of the join of any set of one statement's sampled relations. They depend on the set
 * alone, so all plans agree. Where too few sampled rows join, the count only bounds an estimate
 * from smaller sets, which takes two of the relations for independent given the rest.
 */
final class JoinCardinalities {
  /** From this many hits on, a count needs no estimate beside it. */
  static final int ENOUGH_HITS = 30;

  /** An empty join counts as this, so that a ratio of two counts is defined. */
  private static final double FEWEST_ROWS = 0.1;

  private final boolean trustsAbsence;
  private final Map<Set<SampledRelation>, Double> known = new HashMap<>();

  /**
   * @param trustsAbsence false where amaze has chosen a filter's values itself. That few rows match
   *     them then says nothing
   */
  JoinCardinalities(boolean trustsAbsence) {
    this.trustsAbsence = trustsAbsence;
  }

  /** The relations come in the same order in every call, which settles ties. */
  double rows(List<SampledRelation> relations) {
    if (relations.size() <= 1) {
      return relations.isEmpty() ? 1 : relations.get(0).weight();
    }
    Set<SampledRelation> set = Set.copyOf(relations);
    Double rows = known.get(set);
    if (rows == null) {
      JoinTree tree = JoinTree.spanning(relations);
      List<SampledRelation> rest = without(relations, tree.relations());
      rows =
          rest.isEmpty()
              ? Math.max(FEWEST_ROWS, connected(tree, relations))
              : rows(rest) * rows(without(relations, rest));
      known.put(set, rows);
    }
    return rows;
  }

  /** The value nearest to an estimate that a count does not contradict. */
  static double bounded(double estimate, JoinTree.Count count) {
    double error = Math.sqrt(count.hits());
    return Math.max(
        count.rows() - error * count.unit(),
        Math.min(estimate, count.rows() + (1 + error) * count.unit()));
  }

  private double connected(JoinTree tree, List<SampledRelation> relations) {
    JoinTree.Count count = tree.count();
    if (count.hits() >= ENOUGH_HITS) {
      return count.rows();
    }
    boolean exact = relations.stream().allMatch(SampledRelation::isExact);
    if (exact && trustsAbsence) {
      return count.rows();
    }
    double estimate = fromSmallerSets(tree, relations);
    double bounded = bounded(estimate, count);
    return trustsAbsence ? bounded : Math.max(estimate, bounded);
  }

  private double fromSmallerSets(JoinTree tree, List<SampledRelation> relations) {
    List<SampledRelation> leaves = tree.leaves().subList(0, 2);
    if (relations.size() == 2) {
      List<Integer> classes = leaves.get(0).sharedWith(leaves.get(1));
      return leaves.get(0).weight()
          * leaves.get(1).weight()
          / Math.max(distinct(leaves.get(0), classes), distinct(leaves.get(1), classes));
    }
    return rows(without(relations, leaves.subList(0, 1)))
        * rows(without(relations, leaves.subList(1, 2)))
        / rows(without(relations, leaves));
  }

  /**
   * As the planner has it, but for a key of several columns, which has no more values than rows.
   */
  private static double distinct(SampledRelation relation, List<Integer> classes) {
    double values =
        relation.columns(classes).stream().mapToDouble(Column::distinct).reduce(1, (a, b) -> a * b);
    return Math.max(1, Math.min(values, relation.sample().rows()));
  }

  private static List<SampledRelation> without(
      List<SampledRelation> all, List<SampledRelation> some) {
    return all.stream().filter(each -> !some.contains(each)).toList();
  }
}
