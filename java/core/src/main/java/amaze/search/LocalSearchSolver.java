package amaze.search;

import static java.util.Objects.requireNonNull;

import amaze.search.ParetoFrontier.Point;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Finds the answers of a {@link ParetoFrontier} on a matrix. A greedy climb by objective per byte
 * gives the first ones, adding one atomic configuration (the indexes of one plan) at a time. The
 * {@link Annealer} then looks for better ones at several budgets, and the weakest indexes of each
 * of those go one by one for the budgets between.
 */
final class LocalSearchSolver {
  /**
   * The annealer starts hot at a few budgets, to find other kinds of configuration, and then cold
   * at many, to fit those to each. A temperature is a share of workload time.
   */
  private static final double HOT = 0.02;

  private static final int HOT_BUDGETS = 2;
  private static final double COLD = 0.002;
  private static final int COLD_BUDGETS = 12;

  private static final long LEAST_BYTES = 8192;

  /**
   * A greedy climb misses the best configuration by about one index's gain. From this many indexes
   * on that is little, and the annealer's few moves for each would not find it.
   */
  static final int MANY_INDEXES = 200;

  /** Adding one atomic configuration. The gains are in the objective and in the prediction. */
  private record Move(int atomic, Score then, double gain, double predictedGain, double ratio) {}

  private final PlanCostMatrix matrix;
  private final IncrementalConfiguration configuration;
  private final BitSet pinned;
  private final int maxIndexes;

  /** A score is a running sum, so a change that is undone leaves up to this much behind. */
  private final double rounding;

  private final Map<Integer, List<Integer>> atomicsWith = new HashMap<>();
  private final ParetoFrontier frontier;

  /** No configuration with a lower objective can become an answer. */
  private final double toBeat;

  /** It builds on the known answers, and leaves them as they are. */
  LocalSearchSolver(PlanCostMatrix matrix, BitSet pinned, int maxIndexes, ParetoFrontier known) {
    this.matrix = matrix;
    this.pinned = pinned;
    this.configuration = new IncrementalConfiguration(matrix, pinned);
    this.maxIndexes = maxIndexes;
    this.rounding = 1e-11 * largestTerms(matrix);
    this.frontier = known.rescored(configuration::scoreOf);
    this.toBeat = frontier.answer(0).score().objective() + rounding;
    for (int atomic = 0; atomic < matrix.atomics().length; atomic++) {
      for (int item : matrix.atomics()[atomic]) {
        atomicsWith.computeIfAbsent(item, any -> new ArrayList<>()).add(atomic);
      }
    }
  }

  private static double largestTerms(PlanCostMatrix matrix) {
    return matrix.items().stream().mapToDouble(item -> item.penalty() + item.maintenance()).sum()
        + matrix.statements().stream()
            .mapToDouble(
                options ->
                    options.stream()
                        .mapToDouble(option -> option.cost().milliseconds())
                        .max()
                        .orElse(0))
            .sum();
  }

  /**
   * The answers for the budgets between two sizes.
   *
   * @param moves counts the work, so that a matrix has the same answers on any machine
   * @param starts configurations that are no answers, but may be a few moves from a good one
   */
  List<Point> solve(long from, long to, long moves, List<BitSet> starts) {
    BitSet known = frontier.answer(to).configuration();
    boolean unhindered = climb(pinned, 0, to, any -> true);
    List<Move> taken = new ArrayList<>();
    climb(known, 0, to, taken::add);
    // The climb by objective alone may lead through configurations that all predict too little.
    if (taken.stream().anyMatch(move -> move.predictedGain() < 0)) {
      climb(known, 0, to, move -> move.predictedGain() >= 0);
    }
    if (!unhindered) {
      // Where the number of indexes binds, it is the fewer and larger ones that are wanted.
      DoubleStream.of(0.1, 1, 100)
          .forEach(
              share ->
                  climb(pinned, share * (double) to / Math.max(1, maxIndexes), to, any -> true));
    }
    if (matrix.items().stream().anyMatch(item -> item.writeLimit().isSet())) {
      // Where the write limit binds, those are wanted that gain most for their writes.
      climb(pinned, 0, (double) to / Math.max(rounding, mostMaintenance()), to, any -> true);
    }
    if (frontier.answer(to).score().count() < MANY_INDEXES) {
      Annealer annealer = new Annealer(matrix, configuration, pinned, maxIndexes);
      for (BitSet start : starts) {
        climb(start, 0, to, any -> true);
        annealer.run(to, COLD, moves / 4, this::recordIfBetter);
      }
      anneal(annealer, from, to, HOT_BUDGETS, HOT, moves / 2);
      anneal(annealer, from, to, COLD_BUDGETS, COLD, moves / 2);
    }
    climb(frontier.answer(to).configuration(), 0, to, any -> true);
    return frontier.answers(from, to);
  }

  private double mostMaintenance() {
    return matrix.items().stream().mapToDouble(PlanCostMatrix.Item::maintenance).max().orElse(0);
  }

  private void anneal(
      Annealer annealer, long from, long to, int budgets, double temperature, long moves) {
    for (int step = budgets; step > 0; step--) {
      long budget = from + (to - from) * step * step / budgets / budgets;
      configuration.become(frontier.answer(budget).configuration());
      annealer.run(budget, temperature, moves / budgets, this::recordIfBetter);
      configuration.become(frontier.answer(budget).configuration());
      while (configuration.score().bytes() > from && configuration.dropWeakest()) {
        record();
      }
    }
  }

  private void recordIfBetter() {
    if (frontier.wouldTake(configuration.score())) {
      configuration.tidy();
      record();
    }
  }

  private boolean climb(BitSet start, double itemBytes, long to, Predicate<Move> allowed) {
    return climb(start, itemBytes, 0, to, allowed);
  }

  /**
   * Adds what fits until nothing gains, and says whether the limit on indexes never held it back.
   *
   * @param itemBytes what each item counts as, on top of its size
   * @param writeBytes the same for each millisecond of its maintenance
   */
  private boolean climb(
      BitSet start, double itemBytes, double writeBytes, long to, Predicate<Move> allowed) {
    configuration.become(start);
    record();
    boolean keptToLimit = true;
    for (boolean gained = true; gained; ) {
      gained = false;
      // A move seldom improves as the configuration grows, so only the one on top is worked out
      // again.
      TreeSet<Move> moves =
          new TreeSet<>(Comparator.comparingDouble(Move::ratio).thenComparing(Move::atomic));
      moves.addAll(moves(IntStream.range(0, matrix.atomics().length), itemBytes, writeBytes));
      while (!moves.isEmpty()) {
        int atomic = requireNonNull(moves.pollLast()).atomic();
        for (Move move : moves(IntStream.of(atomic), itemBytes, writeBytes)) {
          BitSet before = configuration.items();
          if (!moves.isEmpty() && move.ratio() < moves.last().ratio()) {
            moves.add(move);
          } else if (move.then().count() > maxIndexes) {
            keptToLimit = false;
          } else if (move.then().bytes() <= to && allowed.test(move) && take(atomic)) {
            gained = true;
            IntStream cheaper =
                Arrays.stream(matrix.atomics()[atomic])
                    .filter(item -> !before.get(item))
                    .flatMap(
                        item ->
                            atomicsWith.getOrDefault(item, List.of()).stream().mapToInt(i -> i));
            moves.addAll(moves(cheaper.distinct(), itemBytes, writeBytes));
          }
        }
      }
    }
    return keptToLimit;
  }

  /** The moves that add one of these atomic configurations and gain something. */
  private List<Move> moves(IntStream atomics, double itemBytes, double writeBytes) {
    Score now = configuration.score();
    List<Move> moves = new ArrayList<>();
    atomics.forEach(
        atomic -> {
          Score then = configuration.scoreWith(matrix.atomics()[atomic]);
          double gain = then.objective() - now.objective();
          double price =
              (double) (then.bytes() - now.bytes()) + itemBytes * (then.count() - now.count());
          for (int item : matrix.atomics()[atomic]) {
            price += writeBytes * matrix.items().get(item).maintenance();
          }
          if (gain > rounding) {
            moves.add(
                new Move(
                    atomic,
                    then,
                    gain,
                    then.predicted() - now.predicted(),
                    gain / Math.max(LEAST_BYTES, price)));
          }
        });
    return moves;
  }

  private boolean take(int atomic) {
    BitSet before = configuration.items();
    double objective = configuration.score().objective();
    configuration.add(matrix.atomics()[atomic]);
    configuration.tidy();
    if (configuration.score().objective() <= objective + rounding) {
      configuration.become(before);
      return false;
    }
    record();
    return true;
  }

  private void record() {
    Score score = configuration.score();
    if (score.count() <= maxIndexes && score.objective() > toBeat) {
      frontier.offer(new Point(configuration.items(), score));
    }
  }
}
