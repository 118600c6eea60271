package amaze.cost;

import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.PlanNode;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How far a scan runs before a LIMIT ends it. The planner assumes that the rows which pass its
 * filters are spread evenly along the scan. Often they are not, and the fewer pass, the further off
 * the first can lie. The blocks of a sampled call show how far today's scan really ran, and a
 * sample of the table shows it for another.
 *
 * @param usualExcess the share of the rest that is read if next to no row passes, and nothing is
 *     known
 */
public record EarlyExit(
    double usualExcess, Optional<FirstMatch> sample, Optional<Observed> observed)
    implements Correction {
  static final EarlyExit USUAL = new EarlyExit(0.2, Optional.empty(), Optional.empty());
  static final EarlyExit NONE = new EarlyExit(0, Optional.empty(), Optional.empty());

  /**
   * A scan that lets through no more than this many times today's share has kept today's filter.
   */
  private static final double SAME_FILTER = 3;

  /**
   * What is left of the usual excess for a join, or for a filter that a sample shows to be spread
   * evenly.
   */
  private static final double WITHOUT_SIGNS = 0.1;

  private static final double VARYING = 3;

  /**
   * The scan that feeds a LIMIT.
   *
   * @param filtered the share of its rows that pass its own filter
   * @param passing the share that arrives at the LIMIT
   */
  record Driver(PlanNode scan, double filtered, double passing) {}

  /** The share of the rest that today's scan has read. */
  record Observed(Driver driver, double excess) {}

  /** A search for a word, a member or a pattern matches few rows as a rule, and reads all. */
  public static double excess(QueryProfile query) {
    double usual = query.earlyExit().usualExcess();
    return usual > 0 && query.searchesWithinValues() ? 1 : usual;
  }

  /** The scans that some LIMIT of a plan is supposed to end early. */
  static Stream<Driver> drivers(EstimatedNode node) {
    return Stream.concat(
        node.node().is(NodeType.LIMIT) ? driver(node.inputs().get(0)).stream() : Stream.of(),
        Stream.concat(node.inputs().stream(), node.subplans().stream())
            .flatMap(EarlyExit::drivers));
  }

  EarlyExit counting(FirstMatch matches) {
    return new EarlyExit(usualExcess, Optional.of(matches), observed);
  }

  EarlyExit observing(Driver driver, double excess) {
    return new EarlyExit(usualExcess, sample, Optional.of(new Observed(driver, excess)));
  }

  /** The share of its input that a LIMIT reads, where the planner expects this one. */
  double share(EstimatedNode limit, double planned, QueryProfile query) {
    return planned
        + (1 - planned)
            * driver(limit.inputs().get(0)).map(driver -> excess(driver, query)).orElse(0.0);
  }

  private double excess(Driver driver, QueryProfile query) {
    return observed
        .filter(today -> today.driver().scan().alias().equals(driver.scan().alias()))
        .filter(today -> driver.passing() < Math.min(1, SAME_FILTER * today.driver().passing()))
        .map(Observed::excess)
        .orElseGet(() -> driver.scan().is(NodeType.SEQ_SCAN) ? 0 : expected(driver, query));
  }

  /** Some excess remains, since the call stands for others whose rows lie elsewhere. */
  private double expected(Driver driver, QueryProfile query) {
    // A filter with a value from an outer row is tried with many values, some of which match
    // nothing.
    boolean varies = !query.graph().clauses(driver.scan(), Clause.FILTER).equalities().isEmpty();
    double guessed =
        Math.min(1, (varies ? VARYING : 1) * excess(query)) * Math.pow(1 - driver.filtered(), 3);
    double ofFilter =
        sample.flatMap(matches -> matches.share(driver.scan(), query, guessed)).orElse(guessed);
    return Math.max(ofFilter, WITHOUT_SIGNS * excess(query) * Math.pow(1 - driver.passing(), 3));
  }

  private static Optional<Driver> driver(EstimatedNode input) {
    double passing = 1;
    for (EstimatedNode below = input; ; below = below.inputs().get(0)) {
      PlanNode node = below.node();
      if (node.scansTable()) {
        double filtered = Math.min(1, below.rows().output() / Math.max(1e-9, below.rows().input()));
        return Optional.of(new Driver(node, filtered, filtered * passing))
            .filter(any -> !node.is(NodeType.BITMAP_HEAP_SCAN));
      }
      if (below.inputs().isEmpty()
          || node.is(NodeType.SORT, NodeType.LIMIT)
          || LoopEstimator.readsAllFirst(node)) {
        return Optional.empty();
      }
      if (node.isJoin()) {
        passing *=
            Math.min(
                1, below.rows().output() / Math.max(1e-9, below.inputs().get(0).rows().output()));
      }
    }
  }
}
