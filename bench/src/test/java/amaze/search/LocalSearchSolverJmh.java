package amaze.search;

import amaze.search.ParetoFrontier.Point;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The search on cached costs: twenty plans a statement, and two candidates for each statement. */
@State(Scope.Benchmark)
public class LocalSearchSolverJmh {
  private static final int PLANS = 20;
  private static final int NEIGHBOURS = 40;
  private static final long MEGABYTE = 1 << 20;

  @Param({"80", "800"})
  public int statements;

  private PlanCostMatrix matrix;

  @Setup
  public void makeMatrix() {
    Random random = new Random(1);
    List<PlanCostMatrix.Item> items =
        random
            .longs(2L * statements + NEIGHBOURS, MEGABYTE, 50 * MEGABYTE)
            .mapToObj(
                bytes ->
                    new PlanCostMatrix.Item(
                        bytes, 0, 1, new BenefitThreshold(0.05, 1), new BitSet()))
            .toList();
    matrix =
        PlanCostMatrix.of(
            items, IntStream.range(0, statements).mapToObj(i -> plans(random, 2 * i)).toList());
  }

  @Benchmark
  public List<Point> solve() {
    long budget = 4 * MEGABYTE * statements;
    ParetoFrontier none =
        new ParetoFrontier(
            new Point(new BitSet(), new Score(0, 0, 0, 0)), Double.POSITIVE_INFINITY);
    return new LocalSearchSolver(matrix, new BitSet(), Integer.MAX_VALUE, none)
        .solve(budget / 2, budget, 2_000, List.of());
  }

  private static List<PlanCostMatrix.Option> plans(Random random, int firstItem) {
    List<PlanCostMatrix.Option> options = new ArrayList<>();
    for (int plan = 1; plan <= PLANS; plan++) {
      int count = plan == PLANS ? 0 : 1 + random.nextInt(3);
      int[] needs =
          random.ints(count, firstItem, firstItem + NEIGHBOURS).distinct().sorted().toArray();
      options.add(
          new PlanCostMatrix.Option(
              needs, new BenefitThreshold.StatementCost(50 * plan, 10_000 * plan, 1), 50 * plan));
    }
    return options;
  }
}
