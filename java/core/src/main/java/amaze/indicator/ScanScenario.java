package amaze.indicator;

import amaze.plan.PlanFeatures;
import amaze.plan.PlanFeatures.Node;
import amaze.plan.PlanFeatures.Trait;
import java.util.List;

/**
 * One way in which a plan's scans may differ from the prediction, by their {@link
 * PlanFeatures.Causes}. A scan's further rows multiply the work of each loop that they feed.
 */
enum ScanScenario {
  /** No LIMIT ends a scan early. */
  NO_EARLY_EXIT,
  /** A scan runs as far as the sample shows the first row that passes its filter and joins. */
  LATE_MATCH,
  /** A condition that no sample can run keeps most rows. */
  UNSAMPLED_CONDITION,
  /** The planner's rows are right, and the sample's are not. */
  PLANNED_ROWS,
  /** A lookup reads much of its index, or whole ranges of its table. */
  WIDE_LOOKUP;

  private static final double WORST_ERROR = 1000;
  private static final double WORK_OF_AN_ENTRY = 0.003;
  private static final double USUAL_ERROR = 10;

  double work(PlanFeatures plan) {
    Walk walk = new Walk(plan.nodes());
    walk.error(1, false);
    return walk.work;
  }

  /** The factor on a scan's rows. */
  private double rows(Node scan, boolean looped) {
    PlanFeatures.Causes causes = scan.causes();
    boolean endsEarly = !looped && scan.share() > 0 && scan.share() < 1;
    double first =
        Math.max(
            causes.beforeMatch(), Math.pow(causes.orderCorrelation(), 2) * causes.beforeJoin());
    double rejected = Math.max(1, causes.readRows() / Math.max(1e-3, scan.countedRows()));
    double error =
        switch (this) {
          case NO_EARLY_EXIT -> endsEarly ? 1 / scan.share() : 1;
          case LATE_MATCH -> endsEarly ? Math.max(1, first / scan.share()) : 1;
          case UNSAMPLED_CONDITION ->
              endsEarly || causes.unsampled() == 0
                  ? 1
                  : scan.has(Trait.FILTERS) ? Math.pow(rejected, 0.7) : USUAL_ERROR;
          case PLANNED_ROWS -> (scan.plannedRows() + 0.5) / (scan.countedRows() + 0.5);
          case WIDE_LOOKUP -> 1;
        };
    return Math.max(1e-6, Math.min(1e6, error));
  }

  /** A scan's work in the runs that were counted, with this factor on its rows. */
  private double workOf(Node scan, double error) {
    return switch (this) {
      case NO_EARLY_EXIT, LATE_MATCH -> scan.work() * error;
      case UNSAMPLED_CONDITION, PLANNED_ROWS -> scan.work() * (scan.has(Trait.FILTERS) ? 1 : error);
      case WIDE_LOOKUP ->
          scan.causes().skipsKey()
              ? Math.max(scan.work(), WORK_OF_AN_ENTRY * scan.runs() * scan.source().rows())
              : scan.work() * (scan.causes().lossy() ? USUAL_ERROR : 1);
    };
  }

  /** Goes through the nodes in their order. */
  private final class Walk {
    private final List<Node> nodes;
    private int next;
    private double work;

    Walk(List<Node> nodes) {
      this.nodes = nodes;
    }

    /** The factor on the rows of the next node, which runs so many times as often as counted. */
    double error(double runs, boolean looped) {
      Node node = nodes.get(next++);
      boolean scans = node.source().rows() > 0;
      double error = scans ? rows(node, looped) : 1;
      double first = 0;
      while (next < nodes.size() && nodes.get(next).depth() > node.depth()) {
        Node child = nodes.get(next);
        if (scans || child.has(Trait.SUBPLAN)) {
          error(child.runs() > 1 ? runs * error : 1, looped || child.runs() > 1);
        } else {
          boolean inner = first > 0 && node.type().equals("Nested Loop");
          double own =
              node.type().equals("Materialize")
                  ? error(1, false)
                  : error(inner ? runs * first : runs, looped || inner);
          error = Math.min(WORST_ERROR, error * own);
          first = first > 0 ? first : own;
        }
      }
      double factor = node.type().equals("Hash Join") ? first : error;
      work += runs * (scans ? workOf(node, error) : node.work() * factor);
      return node.type().equals("Limit") ? 1 : error;
    }
  }
}
