package amaze.workload;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Sorts a statement's calls into a few classes, each of which one call can stand for. Calls are
 * alike if they have the same plan today, and find and touch about as much.
 */
final class CallClasses {
  /**
   * Calls whose rows and blocks differ by less than this factor in all need no class of their own.
   */
  private static final double ALIKE = Math.log(3);

  /** Another plan counts like so many times the rows. */
  private static final double OTHER_PLAN = Math.log(20);

  /**
   * A call, or several that are as good as one.
   *
   * @param context calls of different contexts never share a class
   * @param plan equal for plans of the same shape
   * @param rows those that its scans are expected to return
   * @param blocks those that it touches, or 0
   * @param matches the product of the rows that each of its equalities selects alone. A heavy value
   *     shows there even if today's plan and the result are those of a rare one.
   * @param passed the rows that lie before its first in the order of its sort. An index in that
   *     order is quick for one call and slow for another.
   * @param totals of all calls that it stands for
   */
  record Member<T>(
      T call,
      Object context,
      Object plan,
      double rows,
      double blocks,
      double matches,
      double passed,
      StatementTotals totals) {
    Member<T> with(StatementTotals others) {
      return new Member<>(call, context, plan, rows, blocks, matches, passed, others);
    }
  }

  private CallClasses() {}

  /**
   * One member for each class, with the shares of that class in all totals, the slowest first.
   * There are more than the most only for more contexts.
   */
  static <T> List<Member<T>> of(List<Member<T>> members, int most) {
    return merged(members, most, ALIKE);
  }

  /** The same without regard to likeness: members are merged only while there are too many. */
  static <T> List<Member<T>> atMost(List<Member<T>> members, int most) {
    return merged(members, most, 0);
  }

  private static <T> List<Member<T>> merged(List<Member<T>> members, int most, double alike) {
    StatementTotals all = sum(members);
    List<List<Member<T>>> classes = new ArrayList<>();
    members.forEach(
        each -> classes.add(new ArrayList<>(List.of(each.with(each.totals().over(all))))));
    List<Member<T>> typical = new ArrayList<>(classes.stream().map(CallClasses::typical).toList());
    for (int[] pair = cheapest(typical, most, alike);
        pair.length > 0;
        pair = cheapest(typical, most, alike)) {
      classes.get(pair[0]).addAll(classes.remove(pair[1]));
      typical.remove(pair[1]);
      typical.set(pair[0], typical(classes.get(pair[0])));
    }
    typical.sort(Comparator.comparingDouble(each -> -each.totals().milliseconds()));
    return typical;
  }

  /** The places of the two classes that lose least by a merger, or none if no merger is due. */
  private static <T> int[] cheapest(List<Member<T>> classes, int most, double alike) {
    int[] pair = {};
    double least = Double.POSITIVE_INFINITY;
    for (int i = 0; i < classes.size(); i++) {
      for (int j = i + 1; j < classes.size(); j++) {
        double distance = distance(classes.get(i), classes.get(j));
        double loss = (distance + 0.1) * Math.min(weight(classes.get(i)), weight(classes.get(j)));
        if (loss < least && (distance < alike || classes.size() > most)) {
          least = loss;
          pair = new int[] {i, j};
        }
      }
    }
    return pair;
  }

  private static double distance(Member<?> one, Member<?> other) {
    if (!one.context().equals(other.context())) {
      return Double.POSITIVE_INFINITY;
    }
    double work =
        Math.max(logRatio(one.rows(), other.rows()), logRatio(one.blocks(), other.blocks()));
    double unseen =
        Math.max(logRatio(one.matches(), other.matches()), logRatio(one.passed(), other.passed()));
    return Math.max(work, unseen) + (one.plan().equals(other.plan()) ? 0 : OTHER_PLAN);
  }

  /** A few rows or blocks more make no difference. */
  private static double logRatio(double one, double other) {
    return Math.abs(Math.log((one + 10) / (other + 10)));
  }

  /**
   * Time counts most. The calls keep a class for the many quick ones, which an index must not slow.
   */
  private static double weight(Member<?> member) {
    return member.totals().milliseconds() + member.totals().calls() / 4;
  }

  /** The member in the middle of the class's time, with the totals of all. */
  private static <T> Member<T> typical(List<Member<T>> members) {
    StatementTotals totals = sum(members);
    List<Member<T>> sorted =
        members.stream()
            .sorted(
                Comparator.<Member<T>>comparingDouble(each -> each.rows() + each.blocks())
                    .thenComparingDouble(Member::matches)
                    .thenComparingDouble(Member::passed))
            .toList();
    double left = totals.milliseconds() / 2;
    int place = 0;
    while (place < sorted.size() - 1 && left > sorted.get(place).totals().milliseconds()) {
      left -= sorted.get(place++).totals().milliseconds();
    }
    return sorted.get(place).with(totals);
  }

  private static <T> StatementTotals sum(List<Member<T>> members) {
    return members.stream().map(Member::totals).reduce(StatementTotals.NONE, StatementTotals::plus);
  }
}
