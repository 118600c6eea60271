package amaze.search;

import static java.util.Objects.requireNonNull;

import amaze.search.IncrementalConfiguration.Score;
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
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the best configurations of a matrix up to a size. A greedy climb by saving per byte gives a
 * first frontier. Its sets are then varied, those before the widest gaps first: an atomic
 * configuration (the indexes of one plan) comes in, and the weakest items go until the set is no
 * larger than it was. That finds the large index which is worth more than several small ones.
 */
final class LocalSearchSolver {
  /** This many of the best moves are tried in exchange for other items. */
  private static final int EXCHANGES = 4;

  private static final long LEAST_BYTES = 8192;

  private record Move(int atomic, Score then, double gain, double ratio) {}

  private final PlanCostMatrix matrix;
  private final IncrementalConfiguration configuration;
  private final BitSet pinned;
  private final int maxIndexes;

  /** A set's value is a running sum, so a change that is undone leaves up to this much behind. */
  private final double rounding;

  private final Map<Integer, List<Integer>> atomicsWith = new HashMap<>();
  private final ParetoFrontier<BitSet> frontier = new ParetoFrontier<>();
  private long tried;
  private int avoided = -1;

  LocalSearchSolver(PlanCostMatrix matrix, BitSet pinned, int maxIndexes) {
    this.matrix = matrix;
    this.pinned = pinned;
    this.configuration = new IncrementalConfiguration(matrix, pinned);
    this.maxIndexes = maxIndexes;
    this.rounding = 1e-11 * largestTerms(matrix);
    for (int atomic = 0; atomic < matrix.atomics().length; atomic++) {
      for (int item : matrix.atomics()[atomic]) {
        atomicsWith.computeIfAbsent(item, any -> new ArrayList<>()).add(atomic);
      }
    }
    record();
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
   * The best sets up to a size, smallest first.
   *
   * @param seeds sets that are known to be good, smallest first
   * @param from the size from which sets are varied
   * @param effort counted in sets tried, so that a matrix has the same answer on any machine
   */
  List<Point<BitSet>> solve(List<BitSet> seeds, long from, long to, long effort) {
    for (BitSet seed : seeds) {
      configuration.become(seed);
      record();
    }
    boolean unhindered = climb(pinned, 0, to);
    if (!seeds.isEmpty()) {
      climb(seeds.get(seeds.size() - 1), 0, to);
    }
    detour(to);
    if (!unhindered) {
      // Where the number of indexes binds, it is the fewer and larger ones that are wanted.
      DoubleStream.of(0.1, 1, 100)
          .forEach(share -> climb(pinned, share * (double) to / Math.max(1, maxIndexes), to));
    }
    Set<BitSet> varied = new HashSet<>();
    tried = 0;
    for (Optional<Point<BitSet>> next = widestGap(varied, from, to);
        next.isPresent() && tried < effort;
        next = widestGap(varied, from, to)) {
      varied.add(next.get().set());
      vary(next.get(), to);
    }
    return frontier.points().stream().filter(point -> point.bytes() <= to).toList();
  }

  /**
   * Climbs again from the best set without an item that is in the way, and without taking it back.
   */
  private void detour(long to) {
    List<Point<BitSet>> points =
        frontier.points().stream().filter(point -> point.bytes() <= to).toList();
    if (points.isEmpty()) {
      return;
    }
    BitSet best = points.get(points.size() - 1).set();
    configuration.become(best);
    OptionalInt obstacle = configuration.mostInTheWay();
    if (obstacle.isPresent()) {
      BitSet rest = (BitSet) best.clone();
      avoided = obstacle.getAsInt();
      rest.clear(avoided);
      climb(rest, 0, to);
      avoided = -1;
    }
  }

  /**
   * Adds what fits until nothing gains, and says whether the most items never held it back.
   *
   * @param itemBytes what each item counts as, on top of its size
   */
  private boolean climb(BitSet start, double itemBytes, long to) {
    configuration.become(start);

    boolean keptToLimit = true;
    for (boolean gained = true; gained; ) {
      gained = false;
      // A move seldom improves as the set grows, so only the one on top is worked out again.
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
          } else if (move.then().bytes() <= to && take(atomic)) {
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
    atomics
        .filter(atomic -> Arrays.binarySearch(matrix.atomics()[atomic], avoided) < 0)
        .forEach(
            atomic -> {
              tried++;
              Score then = configuration.scoreWith(matrix.atomics()[atomic]);
              double gain = then.value() - now.value();
              double price =
                  (double) (then.bytes() - now.bytes()) + itemBytes * (then.count() - now.count());
              if (gain > rounding) {
                moves.add(new Move(atomic, then, gain, gain / Math.max(LEAST_BYTES, price)));
              }
            });
    return moves;
  }

  private boolean take(int atomic) {
    BitSet before = configuration.items();
    double value = configuration.score().value();
    configuration.add(matrix.atomics()[atomic]);
    configuration.tidy();
    if (configuration.score().value() <= value + rounding) {
      configuration.become(before);
      return false;
    }
    record();
    return true;
  }

  private void vary(Point<BitSet> start, long to) {
    configuration.become(start.set());
    List<Move> moves = moves(IntStream.range(0, matrix.atomics().length), 0);
    for (Move move : moves) {
      Score then = move.then();
      if (then.count() <= maxIndexes
          && then.bytes() <= to
          && frontier.wouldTake(then.bytes(), then.value())) {
        tried += then.count();
        take(move.atomic());
        configuration.become(start.set());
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

  private void exchange(Point<BitSet> start, int[] atomic) {
    configuration.become(start.set());
    configuration.add(atomic);
    configuration.tidy();
    record();
    for (Score now = configuration.score();
        now.bytes() >= start.bytes() || now.count() > maxIndexes;
        now = configuration.score()) {
      tried += 2L * now.count();
      if (!configuration.dropWeakest(atomic, now.count() > maxIndexes ? (double) now.bytes() : 0)) {
        return;
      }
      record();
    }
  }

  /** Of the sets not yet varied, the one that the widest range of budgets would get. */
  private Optional<Point<BitSet>> widestGap(Set<BitSet> varied, long from, long to) {
    List<Point<BitSet>> points = frontier.points();
    Optional<Point<BitSet>> widest = Optional.empty();
    long most = -1;
    for (int i = 0; i < points.size(); i++) {
      long end = i + 1 < points.size() ? Math.min(to, points.get(i + 1).bytes()) : to;
      long gap = end - Math.max(from, points.get(i).bytes());
      if (gap > most && !varied.contains(points.get(i).set())) {
        most = gap;
        widest = Optional.of(points.get(i));
      }
    }
    return widest;
  }

  private void record() {
    Score score = configuration.score();
    if (score.count() <= maxIndexes && frontier.wouldTake(score.bytes(), score.value())) {
      frontier.offer(configuration.items(), score.bytes(), score.value());
    }
  }
}
