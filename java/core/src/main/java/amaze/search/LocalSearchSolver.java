package amaze.search;

import static java.util.Objects.requireNonNull;

import amaze.search.ParetoFrontier.Point;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the answers of a {@link ParetoFrontier} on a matrix. A greedy climb by objective per byte
 * gives the first ones. They are then varied, those before the widest gaps first: an atomic
 * configuration (the indexes of one plan) comes in, and the weakest items go until the whole is no
 * larger than it was. That finds the large index which is worth more than several small ones.
 */
final class LocalSearchSolver {
  /** This many of the best moves are tried in exchange for other items. */
  private static final int EXCHANGES = 4;

  private static final long LEAST_BYTES = 8192;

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

  private long tried;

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
   * @param tries counts the work, so that a matrix has the same answers on any machine
   */
  List<Point> solve(long from, long to, long tries) {
    BitSet known = frontier.answer(to).configuration();
    boolean unhindered = climb(pinned, 0, to, any -> true);
    climb(known, 0, to, any -> true);
    // The climb by objective alone may lead through configurations that all predict too little.
    climb(known, 0, to, move -> move.predictedGain() >= 0);
    detour(to);
    if (!unhindered) {
      // Where the number of indexes binds, it is the fewer and larger ones that are wanted.
      DoubleStream.of(0.1, 1, 100)
          .forEach(
              share ->
                  climb(pinned, share * (double) to / Math.max(1, maxIndexes), to, any -> true));
    }
    Set<BitSet> varied = new HashSet<>();
    tried = 0;
    for (Optional<Point> next = widestGap(varied, from, to);
        next.isPresent() && tried < tries;
        next = widestGap(varied, from, to)) {
      varied.add(next.get().configuration());
      vary(next.get(), to);
    }
    return frontier.answers(from, to);
  }

  /** Climbs again from the best answer, without the item that is most in the way. */
  private void detour(long to) {
    configuration.become(frontier.answer(to).configuration());
    BitSet rest = configuration.items();
    configuration
        .mostInTheWay()
        .ifPresent(
            item -> {
              rest.clear(item);
              climb(
                  rest,
                  0,
                  to,
                  move -> Arrays.binarySearch(matrix.atomics()[move.atomic()], item) < 0);
            });
  }

  /**
   * Adds what fits until nothing gains, and says whether the limit on indexes never held it back.
   *
   * @param itemBytes what each item counts as, on top of its size
   */
  private boolean climb(BitSet start, double itemBytes, long to, Predicate<Move> allowed) {
    configuration.become(start);
    record();
    boolean keptToLimit = true;
    for (boolean gained = true; gained; ) {
      gained = false;
      // A move seldom improves as the configuration grows, so only the one on top is worked out
      // again.
      TreeSet<Move> moves =
          new TreeSet<>(Comparator.comparingDouble(Move::ratio).thenComparing(Move::atomic));
      moves.addAll(moves(IntStream.range(0, matrix.atomics().length), itemBytes));
      while (!moves.isEmpty()) {
        int atomic = requireNonNull(moves.pollLast()).atomic();
        for (Move move : moves(IntStream.of(atomic), itemBytes)) {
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
            moves.addAll(moves(cheaper.distinct(), itemBytes));
          }
        }
      }
    }
    return keptToLimit;
  }

  /** The moves that add one of these atomic configurations and gain something. */
  private List<Move> moves(IntStream atomics, double itemBytes) {
    Score now = configuration.score();
    List<Move> moves = new ArrayList<>();
    atomics.forEach(
        atomic -> {
          tried++;
          Score then = configuration.scoreWith(matrix.atomics()[atomic]);
          double gain = then.objective() - now.objective();
          double price =
              (double) (then.bytes() - now.bytes()) + itemBytes * (then.count() - now.count());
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

  private void vary(Point start, long to) {
    configuration.become(start.configuration());
    List<Move> moves = moves(IntStream.range(0, matrix.atomics().length), 0);
    for (Move move : moves) {
      Score then = move.then();
      if (then.count() <= maxIndexes && then.bytes() <= to && frontier.wouldTake(then)) {
        tried += then.count();
        take(move.atomic());
        configuration.become(start.configuration());
      }
    }
    Stream.<Comparator<Move>>of(
            Comparator.comparingDouble(Move::gain), Comparator.comparingDouble(Move::ratio))
        .flatMap(
            order ->
                moves.stream()
                    .filter(move -> bytes(matrix.atomics()[move.atomic()]) <= to)
                    .sorted(order.reversed())
                    .limit(EXCHANGES))
        .distinct()
        .forEach(move -> exchange(start, matrix.atomics()[move.atomic()]));
    exchange(start, new int[0]);
  }

  private long bytes(int[] atomic) {
    return Arrays.stream(atomic).mapToLong(item -> matrix.items().get(item).bytes()).sum();
  }

  private void exchange(Point start, int[] atomic) {
    configuration.become(start.configuration());
    configuration.add(atomic);
    configuration.tidy();
    record();
    for (Score now = configuration.score();
        now.bytes() >= start.score().bytes() || now.count() > maxIndexes;
        now = configuration.score()) {
      tried += 2L * now.count();
      if (!configuration.dropWeakest(atomic, now.count() > maxIndexes ? (double) now.bytes() : 0)) {
        return;
      }
      record();
    }
  }

  /** Of the answers not yet varied, the one that the widest range of budgets would get. */
  private Optional<Point> widestGap(Set<BitSet> varied, long from, long to) {
    List<Point> points = frontier.answers(from, to);
    Optional<Point> widest = Optional.empty();
    long most = -1;
    for (int i = 0; i < points.size(); i++) {
      long end = i + 1 < points.size() ? points.get(i + 1).score().bytes() : to;
      long gap = Math.max(from, end) - Math.max(from, points.get(i).score().bytes());
      if (gap > most && !varied.contains(points.get(i).configuration())) {
        most = gap;
        widest = Optional.of(points.get(i));
      }
    }
    return widest;
  }

  private void record() {
    Score score = configuration.score();
    if (score.count() <= maxIndexes && score.objective() > toBeat) {
      frontier.offer(new Point(configuration.items(), score));
    }
  }
}
