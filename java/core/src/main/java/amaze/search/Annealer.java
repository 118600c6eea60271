package amaze.search;

import amaze.search.PlanCostMatrix.Option;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;

/**
 * Simulated annealing on a matrix (Kirkpatrick et al.). A move gives one statement a faster plan:
 * it adds that plan's indexes, takes out those that make the planner prefer another, and then takes
 * out others until the limits hold. It can pass through worse configurations, as where an index
 * causes a slow plan until another index comes or goes. The same matrix gives the same moves.
 */
final class Annealer {
  private static final double LAST_TEMPERATURE = 0.0004;

  /** One move in so many only takes an index out. */
  private static final int DROPS = 10;

  private static final int[] NOTHING = {};

  private final PlanCostMatrix matrix;
  private final IncrementalConfiguration configuration;
  private final BitSet pinned;
  private final int maxIndexes;
  private final SplittableRandom random;

  /** The plans that are faster than today's, as a statement and a place among its options. */
  private final List<int[]> plans = new ArrayList<>();

  /** The running sums of the weights with which those are drawn. */
  private final double[] weights;

  Annealer(
      PlanCostMatrix matrix,
      IncrementalConfiguration configuration,
      BitSet pinned,
      int maxIndexes) {
    this.matrix = matrix;
    this.configuration = configuration;
    this.pinned = pinned;
    this.maxIndexes = maxIndexes;
    this.random = new SplittableRandom(matrix.atomics().length);
    DoubleStream.Builder sums = DoubleStream.builder();
    double sum = 0;
    for (int statement = 0; statement < matrix.statements().size(); statement++) {
      List<Option> options = matrix.statements().get(statement);
      for (int place = 0; place < options.size(); place++) {
        double saving = time(options.get(options.size() - 1)) - time(options.get(place));
        if (saving > 0 && !options.get(place).isNearTie()) {
          plans.add(new int[] {statement, place});
          sum += Math.sqrt(saving);
          sums.add(sum);
        }
      }
    }
    this.weights = sums.build().toArray();
  }

  /**
   * Starts from the present configuration, and reports each that improves on the one before.
   *
   * @param hottest the loss that a first move may well get away with, as a share of workload time
   */
  void run(long budget, double hottest, long mostMoves, Runnable improved) {
    // Few plans have few combinations.
    long moves = Math.min(mostMoves, (long) plans.size() * Math.max(1, plans.size() / 8));
    double first = hottest * matrix.milliseconds();
    for (int move = 0; move < moves; move++) {
      double objective = configuration.score().objective();
      double temperature = first * Math.pow(LAST_TEMPERATURE / hottest, (double) move / moves);
      configuration.begin();
      if (move(budget, objective + temperature * Math.log(random.nextDouble()))) {
        configuration.commit();
        if (configuration.score().objective() > objective) {
          improved.run();
        }
      } else {
        configuration.rollBack();
      }
    }
  }

  /** Says whether it has ended within the limits, and at no less than this objective. */
  private boolean move(long budget, double least) {
    int[] kept = NOTHING;
    if (random.nextInt(DROPS) == 0) {
      dropOneOf(configuration.itemNumbers(), kept);
    } else {
      int drawn = Arrays.binarySearch(weights, random.nextDouble() * weights[weights.length - 1]);
      int[] plan = plans.get(drawn < 0 ? -drawn - 1 : drawn);
      Option wanted = matrix.statements().get(plan[0]).get(plan[1]);
      // A plan that is no faster can still need fewer bytes, but is seldom worth the try.
      if (time(wanted) >= time(configuration.taken(plan[0])) && random.nextInt(4) > 0) {
        return false;
      }
      kept = wanted.needs();
      configuration.add(kept);
      boolean dropped = true;
      while (dropped && time(wanted) < time(configuration.taken(plan[0]))) {
        dropped = dropOneOf(configuration.taken(plan[0]).needs(), kept);
      }
      if (configuration.score().objective() < least) {
        configuration.mostSlowed().ifPresent(statement -> relieve(statement, wanted.needs()));
      }
    }
    configuration.dropUnused();
    for (Score now = configuration.score(); now.objective() >= least; now = configuration.score()) {
      if (now.bytes() <= budget && now.count() <= maxIndexes) {
        return true;
      }
      if (!dropOneOf(configuration.itemNumbers(), kept)) {
        return false;
      }
      configuration.dropUnused();
    }
    return false;
  }

  /**
   * Takes an index of a statement's slow plan out, or adds those of one that the planner prefers.
   */
  private void relieve(int statement, int[] kept) {
    Option slow = configuration.taken(statement);
    if (random.nextBoolean() && dropOneOf(slow.needs(), kept)) {
      return;
    }
    int[] chosen = NOTHING;
    int seen = 0;
    for (Option other :
        matrix.statements().get(statement).subList(0, configuration.placeTaken(statement))) {
      if (!other.isNearTie() && 1.2 * time(other) < time(slow) && random.nextInt(++seen) == 0) {
        chosen = other.needs();
      }
    }
    configuration.add(chosen);
  }

  private boolean dropOneOf(int[] items, int[] kept) {
    int chosen = -1;
    int seen = 0;
    for (int item : items) {
      if (!pinned.get(item) && Arrays.binarySearch(kept, item) < 0 && random.nextInt(++seen) == 0) {
        chosen = item;
      }
    }
    if (chosen >= 0) {
      configuration.remove(chosen);
    }
    return chosen >= 0;
  }

  private static double time(Option option) {
    return option.cost().milliseconds();
  }
}
