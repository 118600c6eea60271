package amaze.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.search.ParetoFrontier.Point;
import amaze.search.PlanCostMatrix.Item;
import amaze.search.PlanCostMatrix.Option;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class LocalSearchSolverTest {
  private static final long EFFORT = 100_000;
  private static final long UNIT = 100_000;

  @Property(seed = "1", tries = 300)
  void eachSetKeepsTheLimitsAndIsWorthWhatItSays(
      @ForAll long seed,
      @ForAll @IntRange(max = 30) int units,
      @ForAll @IntRange(max = 6) int most) {
    PlanCostMatrix matrix = random(seed);

    List<Point<BitSet>> points = solve(matrix, units * UNIT, most);

    for (Point<BitSet> point : points) {
      assertThat(bytes(matrix, point.set()))
          .isEqualTo(point.bytes())
          .isLessThanOrEqualTo(units * UNIT);
      assertThat(point.set().cardinality()).isLessThanOrEqualTo(most);
      assertThat(point.value()).isCloseTo(saving(matrix, point.set()), within(1e-6));
    }
    assertThat(points).extracting(Point::value).isSorted();
  }

  /** Each item gains a little, comes in, and is thrown out as too slight. That leaves rounding. */
  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void roundingIsNoGain() {
    Random random = new Random(1);
    for (int round = 0; round < 500; round++) {
      List<Item> items =
          Stream.generate(
                  () ->
                      new Item(
                          UNIT,
                          0,
                          random.nextDouble(),
                          new BenefitThreshold.Threshold(1e9, 1e9),
                          new BitSet()))
              .limit(3)
              .toList();
      List<List<Option>> statements =
          Stream.generate(
                  () ->
                      plans(
                          100 * random.nextDouble(1, 9),
                          option(random.nextDouble(90), random.nextInt(3))))
              .limit(6)
              .toList();

      assertThat(solve(PlanCostMatrix.of(items, statements), 9 * UNIT, 9))
          .singleElement()
          .satisfies(point -> assertThat(point.set().isEmpty()).isTrue());
    }
  }

  @Test
  void comesCloseToTryingEverySet() {
    double found = 0;
    double possible = 0;
    for (int seed = 0; seed < 200; seed++) {
      PlanCostMatrix matrix = random(seed);
      long budget = (4 + seed % 20) * UNIT;
      int most = 1 + seed % 7;
      found += last(solve(matrix, budget, most)).value();
      possible +=
          IntStream.range(0, 1 << matrix.items().size())
              .mapToObj(bits -> BitSet.valueOf(new long[] {bits}))
              .filter(set -> set.cardinality() <= most && bytes(matrix, set) <= budget)
              .mapToDouble(set -> saving(matrix, set))
              .max()
              .orElseThrow();
    }
    assertThat(found / possible).isBetween(0.99, 1 + 1e-9);
  }

  @Test
  void oneLargeIndexTakesThePlaceOfSmallOnes() {
    PlanCostMatrix matrix =
        PlanCostMatrix.of(
            items(1, 1, 10),
            List.of(plans(30, option(0, 0)), plans(30, option(0, 1)), plans(100, option(0, 2))));

    assertThat(last(solve(matrix, 10 * UNIT, 9)).set().stream()).containsExactly(2);
  }

  @Test
  void findsIndexesThatHelpOnlyTogether() {
    PlanCostMatrix matrix = PlanCostMatrix.of(items(1, 1), List.of(plans(100, option(1, 0, 1))));

    assertThat(last(solve(matrix, 2 * UNIT, 9)).set().stream()).containsExactly(0, 1);
  }

  @Test
  void leavesOutAnIndexThatKeepsThePlannerFromFasterPlans() {
    PlanCostMatrix matrix =
        PlanCostMatrix.of(
            items(1, 2, 2),
            List.of(
                plans(100, option(50, 0), option(1, 1)), plans(100, option(50, 0), option(1, 2))));

    assertThat(last(solve(matrix, 9 * UNIT, 9)).set().stream()).containsExactly(1, 2);
  }

  @Test
  void aPessimisticMatrixPrefersThePlanThatFewCanBeat() {
    PlanCostMatrix matrix =
        PlanCostMatrix.of(
            items(3, 1, 1), List.of(plans(100, option(12, 0), option(400, 1), option(10, 2))));

    assertThat(last(solve(matrix, 9 * UNIT, 9)).set().stream()).containsExactly(2);
    assertThat(last(solve(matrix.pessimistic(), 9 * UNIT, 9)).set().stream()).containsExactly(0);
  }

  @Test
  void neverTakesTwoMutuallyExclusiveIndexes() {
    List<Item> items = items(1, 2);
    items.get(0).excluded().set(1);
    items.get(1).excluded().set(0);
    PlanCostMatrix matrix =
        PlanCostMatrix.of(items, List.of(plans(100, option(1, 0)), plans(200, option(1, 1))));

    assertThat(last(solve(matrix, 9 * UNIT, 9)).set().stream()).containsExactly(1);
  }

  private static List<Point<BitSet>> solve(PlanCostMatrix matrix, long bytes, int most) {
    return new LocalSearchSolver(matrix, new BitSet(), most).solve(List.of(), 0, bytes, EFFORT);
  }

  private static Point<BitSet> last(List<Point<BitSet>> points) {
    return points.get(points.size() - 1);
  }

  /** Some plans are slower than today's, and the planner takes them all the same. */
  private static PlanCostMatrix random(long seed) {
    Random random = new Random(seed);
    List<List<Option>> statements = new ArrayList<>();
    for (int statement = 0; statement < 6; statement++) {
      Option[] options = new Option[4];
      Arrays.setAll(
          options,
          any ->
              option(
                  10 * random.nextInt(12),
                  random.ints(1 + random.nextInt(2), 0, 8).distinct().sorted().toArray()));
      statements.add(plans(100, options));
    }
    return PlanCostMatrix.of(items(random.ints(8, 1, 9).toArray()), statements);
  }

  private static double saving(PlanCostMatrix matrix, BitSet set) {
    double saving = 0;
    for (List<Option> options : matrix.statements()) {
      Option taken =
          options.stream()
              .filter(each -> Arrays.stream(each.needs()).allMatch(set::get))
              .findFirst()
              .orElseThrow();
      saving += options.get(options.size() - 1).cost().milliseconds() - taken.cost().milliseconds();
    }
    return saving;
  }

  private static long bytes(PlanCostMatrix matrix, BitSet set) {
    return set.stream().mapToLong(item -> matrix.items().get(item).bytes()).sum();
  }

  private static List<Item> items(int... units) {
    return Arrays.stream(units)
        .mapToObj(
            size -> new Item(size * UNIT, 0, 0, new BenefitThreshold.Threshold(0, 0), new BitSet()))
        .toList();
  }

  private static List<Option> plans(double today, Option... others) {
    return Stream.concat(Stream.of(others), Stream.of(option(today))).toList();
  }

  private static Option option(double milliseconds, int... needs) {
    return new Option(
        needs, new BenefitThreshold.StatementCost(milliseconds, 100 * milliseconds, 1));
  }
}
