package amaze.lab.trap;

import amaze.drift.Utility;
import java.util.ArrayList;
import java.util.List;

/**
 * Puts a workload together from those that an advisor has answered. A network edits each statement
 * alone, but the damage is a matter of the whole: which statement takes most time, and whether
 * indexes still help at all. The answers tell that, statement by statement.
 */
final class Recombination {
  /** The advice for a new mix differs a little, so it aims this far above theta. */
  private static final double MARGIN = 0.02;

  /** One form of a statement, and what the advice for its workload was worth to it. */
  record Variant(String sql, Utility utility) {}

  private Recombination() {}

  /**
   * The mix with the least utility that is still sargable, as far as exchanging one statement at a
   * time finds it.
   *
   * @param answered the original workload, and then drifted ones with the statements in its order
   */
  static List<Variant> of(List<List<Variant>> answered, double theta) {
    List<Variant> worst = answered.get(0);
    for (List<Variant> start : answered) {
      List<Variant> mix = start;
      for (List<Variant> last = List.of(); !mix.equals(last); ) {
        last = mix;
        for (List<Variant> donor : answered) {
          for (int i = 0; i < donor.size(); i++) {
            List<Variant> next = new ArrayList<>(mix);
            next.set(i, donor.get(i));
            mix = worse(mix, next, theta);
          }
        }
      }
      worst = worse(worst, mix, theta);
    }
    return worst;
  }

  private static List<Variant> worse(List<Variant> one, List<Variant> other, double theta) {
    return rank(other, theta) < rank(one, theta) ? other : one;
  }

  /** Too little utility ranks behind any that counts, and the less the further. */
  private static double rank(List<Variant> mix, double theta) {
    double share = Utility.sum(mix.stream().map(Variant::utility).toList()).share();
    return share >= theta + MARGIN ? share : 2 - share;
  }
}
