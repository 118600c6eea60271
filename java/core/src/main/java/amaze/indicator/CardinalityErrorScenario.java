package amaze.indicator;

import amaze.plan.PlanFeatures;
import java.util.List;

/**
 * One way in which a plan's row counts may be too low. The error of a scan is carried up through
 * the joins, and multiplies the work of each loop that it feeds.
 *
 * @param correlation from 0, where a scan's conditions are independent, to 1, where they are one
 * @param guess from 0 to 1, where a filter that the planner has no statistics for keeps every row
 * @param skew from 0 to 1, where each search in a loop is for the most common value
 * @param join the factor by which each join has more rows
 */
record CardinalityErrorScenario(double correlation, double guess, double skew, double join) {
  static final List<CardinalityErrorScenario> ALL =
      List.of(
          new CardinalityErrorScenario(0, 0, 0, 2),
          new CardinalityErrorScenario(0, 0, 0.7, 1),
          new CardinalityErrorScenario(0, 0.8, 0, 1),
          new CardinalityErrorScenario(0.8, 0, 0, 1),
          new CardinalityErrorScenario(0.8, 0.8, 0.6, 1));

  /** PostgreSQL's DEFAULT_EQ_SEL. */
  private static final double GUESSED_SHARE = 0.005;

  private static final double WORST_ERROR = 1000;

  /** The work of a plan under it. */
  double work(PlanFeatures plan) {
    Walk walk = new Walk(plan.nodes());
    walk.error(1, false);
    return walk.work;
  }

  private static boolean isGuessed(PlanFeatures.Node scan) {
    double once = scan.source().rows() * GUESSED_SHARE;
    return isAbout(scan.plannedRows(), once) || isAbout(scan.plannedRows(), once * GUESSED_SHARE);
  }

  private static boolean isAbout(double rounded, double rows) {
    return Math.abs(rounded - rows) <= Math.max(0.6, rows / 100);
  }

  /** Goes through the nodes in their order. */
  private final class Walk {
    private final List<PlanFeatures.Node> nodes;
    private int next;
    private double work;

    Walk(List<PlanFeatures.Node> nodes) {
      this.nodes = nodes;
    }

    /** The factor on the rows of the next node, which runs so many times as often as counted. */
    double error(double runs, boolean looped) {
      PlanFeatures.Node node = nodes.get(next++);
      boolean scans = node.source().rows() > 0;
      double error = scans ? scan(node, runs, looped) : 1;
      double first = 0;
      while (next < nodes.size() && nodes.get(next).depth() > node.depth()) {
        PlanFeatures.Node child = nodes.get(next);
        if (child.has(PlanFeatures.Trait.SUBPLAN)) {
          error(child.runs() > 1 ? runs * error : 1, child.runs() > 1);
        } else if (scans) {
          error(runs, looped);
        } else {
          double own = input(node, runs, looped, first);
          error = Math.min(WORST_ERROR, error * own * (first > 0 ? join : 1));
          first = first > 0 ? first : own;
        }
      }
      if (!scans) {
        work += node.work() * runs * (node.type().equals("Hash Join") ? first : error);
      }
      return node.type().equals("Limit") ? 1 : error;
    }

    private double input(PlanFeatures.Node parent, double runs, boolean looped, double outer) {
      return switch (parent.type()) {
        case "Nested Loop" -> outer > 0 ? error(runs * outer, true) : error(runs, looped);
        case "Materialize" -> error(1, false);
        case "Memoize" -> error(Math.sqrt(runs), looped);
        default -> error(runs, looped);
      };
    }

    private double scan(PlanFeatures.Node node, double runs, boolean looped) {
      PlanFeatures.Source source = node.source();
      boolean searches = node.has(PlanFeatures.Trait.SEARCHES);
      boolean probes = looped && searches;
      double offered = source.rows() / (probes ? Math.max(1, source.distinct()) : 1);
      int tests = node.tests() - (probes ? 1 : 0);
      double power =
          tests < 1
              ? 0
              : Math.max(correlation * (1 - 1.0 / tests), !probes && isGuessed(node) ? guess : 0);
      double error = Math.pow(Math.max(1, offered / Math.max(1e-3, node.countedRows())), power);
      double hot = probes ? Math.pow(Math.max(1, source.skew()), skew) : 1;
      work += node.work() * runs * (probes || !searches ? hot : Math.sqrt(error));
      return error * hot;
    }
  }
}
