package amaze.indicator;

import amaze.plan.PlanFeatures;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Scoring a plan of 23 nodes, which is the size of the one that PlanJmh parses. */
@State(Scope.Benchmark)
public class RegressionIndicatorJmh {
  private static final int JOINS = 11;

  private final PlanFeatures plan = plan();
  private final RegressionIndicator.Scorer scorer = ModelFile.shipped().against(plan);

  @Benchmark
  public RatioDistribution score() {
    return scorer.odds(plan, 0.5);
  }

  private static PlanFeatures plan() {
    PlanFeatures.Source table = new PlanFeatures.Source("t", "a", 1e6f, 1e4f, 1000, 1, 2);
    List<PlanFeatures.Node> nodes = new ArrayList<>();
    for (int depth = 0; depth < JOINS; depth++) {
      nodes.add(node(depth, "Nested Loop", PlanFeatures.Source.NONE));
      nodes.add(node(depth + 1, "Index Scan", table));
    }
    nodes.add(node(JOINS, "Seq Scan", table));
    return new PlanFeatures(nodes, 0, 0);
  }

  private static PlanFeatures.Node node(int depth, String type, PlanFeatures.Source source) {
    return new PlanFeatures.Node(
        depth, type, 0, 1, 5000, 900, 1200, 10, 17, 0.5f, 400, source, PlanFeatures.Causes.NONE);
  }
}
