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
 * Finds the best sets of a menu up to a size. A greedy climb by saving per byte gives a first
 * frontier. Its sets are then varied, those before the widest gaps first: a bundle comes in, and
 * the weakest items go until the set is no larger than it was. That finds the large index which is
 * worth more than several small ones.
 */
final class LocalSearchSolver {
  /**
   * Of the bundles that a set could gain, this many of the best are tried in exchange for others.
   */
  private static final int EXCHANGES = 4;

  private static final long LEAST_BYTES = 8192;

  private record Solution(int bundle, Score then, double gain, double ratio) {}

  private final PlanCostMatrix matrix;
  private final IncrementalConfiguration configuration;
  private final BitSet pinned;
  private final int mostItems;

  /** A set's value is a running sum, so a change that is undone leaves up to this much behind. */
  private final double rounding;

  private final Map<Integer, List<Integer>> bundlesWith = new HashMap<>();
  private final ParetoFrontier<BitSet> frontier = new ParetoFrontier<>();
  private long tried;
  private int avoided = -1;

  LocalSearchSolver(PlanCostMatrix matrix, BitSet pinned, int mostItems) {
    this.matrix = matrix;
    this.pinned = pinned;
    this.configuration = new IncrementalConfiguration(matrix, pinned);
    this.mostItems = mostItems;
    this.rounding = 1e-11 * largestTerms(matrix);
    for (int bundle = 0; bundle < matrix.bundles().length; bundle++) {
      for (int item : matrix.bundles()[bundle]) {
        bundlesWith.computeIfAbsent(item, any -> new ArrayList<>()).add(bundle);
      }
    }
    record();
  }

  private static double largestTerms(PlanCostMatrix matrix) {
    return matrix.items().stream().mapToDouble(item -> item.fee() + item.maintenance()).sum()
        + matrix.statements().stream()
            .mapToDouble(
                options ->
                    options.stream()
                        .mapToDouble(option -> option.burden().milliseconds())
                        .max()
                        .orElse(0))
            .sum();
  }

  /**
   * The best sets up to a size, smallest first.
   *
   * @param seeds sets that are known to be good, smallest first
   * @param from the size from which sets are varied
   * @param effort counted in sets tried, so that a menu has the same answer on any machine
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
          .forEach(share -> climb(pinned, share * (double) to / Math.max(1, mostItems), to));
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
      // An offer seldom improves as the set grows, so only the one on top is worked out again.
      TreeSet<Solution> offers =
          new TreeSet<>(
              Comparator.comparingDouble(Solution::ratio).thenComparing(Solution::bundle));
      offers.addAll(offers(IntStream.range(0, matrix.bundles().length), itemBytes));
      while (!offers.isEmpty()) {
        int bundle = requireNonNull(offers.pollLast()).bundle();
        for (Solution offer : offers(IntStream.of(bundle), itemBytes)) {
          BitSet before = configuration.items();
          if (!offers.isEmpty() && offer.ratio() < offers.last().ratio()) {
            offers.add(offer);
          } else if (offer.then().count() > mostItems) {
            keptToLimit = false;
          } else if (offer.then().bytes() <= to && take(bundle)) {
            gained = true;
            IntStream cheaper =
                Arrays.stream(matrix.bundles()[bundle])
                    .filter(item -> !before.get(item))
                    .flatMap(
                        item ->
                            bundlesWith.getOrDefault(item, List.of()).stream().mapToInt(i -> i));
            offers.addAll(offers(cheaper.distinct(), itemBytes));
          }
        }
      }
    }
    return keptToLimit;
  }

  /** Those of these bundles that would gain something. */
  private List<Solution> offers(IntStream bundles, double itemBytes) {
    Score now = configuration.score();
    List<Solution> offers = new ArrayList<>();
    bundles
        .filter(bundle -> Arrays.binarySearch(matrix.bundles()[bundle], avoided) < 0)
        .forEach(
            bundle -> {
              tried++;
              Score then = configuration.scoreWith(matrix.bundles()[bundle]);
              double gain = then.value() - now.value();
              double price =
                  (double) (then.bytes() - now.bytes()) + itemBytes * (then.count() - now.count());
              if (gain > rounding) {
                offers.add(new Solution(bundle, then, gain, gain / Math.max(LEAST_BYTES, price)));
              }
            });
    return offers;
  }

  private boolean take(int bundle) {
    BitSet before = configuration.items();
    double value = configuration.score().value();
    configuration.add(matrix.bundles()[bundle]);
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
    List<Solution> offers = offers(IntStream.range(0, matrix.bundles().length), 0);
    for (Solution offer : offers) {
      Score then = offer.then();
      if (then.count() <= mostItems
          && then.bytes() <= to
          && frontier.wouldTake(then.bytes(), then.value())) {
        tried += then.count();
        take(offer.bundle());
        configuration.become(start.set());
      }
    }
    Stream.<Comparator<Solution>>of(
            Comparator.comparingDouble(Solution::gain), Comparator.comparingDouble(Solution::ratio))
        .flatMap(
            order ->
                offers.stream()
                    .filter(offer -> bytes(matrix.bundles()[offer.bundle()]) <= to)
                    .sorted(order.reversed())
                    .limit(EXCHANGES))
        .distinct()
        .forEach(offer -> exchange(start, matrix.bundles()[offer.bundle()]));
    exchange(start, new int[0]);
  }

  private long bytes(int[] bundle) {
    return Arrays.stream(bundle).mapToLong(item -> matrix.items().get(item).bytes()).sum();
  }

  private void exchange(Point<BitSet> start, int[] bundle) {
    configuration.become(start.set());
    configuration.add(bundle);
    configuration.tidy();
    record();
    for (Score now = configuration.score();
        now.bytes() >= start.bytes() || now.count() > mostItems;
        now = configuration.score()) {
      tried += 2L * now.count();
      if (!configuration.dropWeakest(bundle, now.count() > mostItems ? (double) now.bytes() : 0)) {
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
    if (score.count() <= mostItems && frontier.wouldTake(score.bytes(), score.value())) {
      frontier.offer(configuration.items(), score.bytes(), score.value());
    }
  }
}
