package amaze.search;

import static amaze.search.Matrices.UNIT;
import static amaze.search.Matrices.items;
import static amaze.search.Matrices.option;
import static amaze.search.Matrices.plans;
import static amaze.search.Matrices.score;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.search.ParetoFrontier.Point;
import amaze.search.PlanCostMatrix.Item;
import amaze.search.PlanCostMatrix.Option;
import java.util.ArrayList;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalSearchSolverTest {
  private static final long TRIES = 100_000;

  @Property(seed = "1", tries = 300)
  void eachSetKeepsTheLimitsAndIsWorthWhatItSays(
      @ForAll long seed,
      @ForAll @IntRange(max = 30) int units,
      @ForAll @IntRange(max = 6) int most) {
    PlanCostMatrix matrix = Matrices.random(seed, seed % 2 == 0);

    List<Point> points = solve(matrix, units * UNIT, most);

    for (Point point : points) {
      assertThat(score(matrix, point.configuration()).bytes())
          .isEqualTo(point.score().bytes())
          .isLessThanOrEqualTo(units * UNIT);
      assertThat(point.configuration().cardinality()).isLessThanOrEqualTo(most);
      Score exact = score(matrix, point.configuration());
      assertThat(point.score().objective()).isCloseTo(exact.objective(), within(1e-6));
      assertThat(point.score().predicted()).isCloseTo(exact.predicted(), within(1e-6));
    }
    assertThat(points).extracting(point -> point.score().objective()).isSorted();
    assertThat(points).extracting(point -> Math.round(point.score().predicted())).isSorted();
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
                          new BenefitThreshold(1e9, 1e9),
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
          .satisfies(point -> assertThat(point.configuration().isEmpty()).isTrue());
    }
  }

  @Test
  void comesCloseToTryingEverySet() {
    double found = 0;
    double possible = 0;
    for (int seed = 0; seed < 200; seed++) {
      PlanCostMatrix matrix = Matrices.random(seed, false);
      long budget = (4 + seed % 20) * UNIT;
      int most = 1 + seed % 7;
      found += last(solve(matrix, budget, most)).score().objective();
      possible +=
          IntStream.range(0, 1 << matrix.items().size())
              .mapToObj(bits -> BitSet.valueOf(new long[] {bits}))
              .filter(set -> set.cardinality() <= most && score(matrix, set).bytes() <= budget)
              .mapToDouble(set -> score(matrix, set).objective())
              .max()
              .orElseThrow();
    }
    assertThat(found / possible).isBetween(0.99, 1 + 1e-9);
  }

  @Test
  void comesCloseToTryingEverySetWhereTheFiguresDisagree() {
    double found = 0;
    double possible = 0;
    for (int seed = 0; seed < 200; seed++) {
      PlanCostMatrix matrix = Matrices.random(seed, true);
      long budget = (4 + seed % 20) * UNIT;
      ParetoFrontier all = new ParetoFrontier(Matrices.NOTHING, Double.POSITIVE_INFINITY);
      IntStream.range(0, 1 << matrix.items().size())
          .mapToObj(bits -> BitSet.valueOf(new long[] {bits}))
          .forEach(set -> all.offer(new Point(set, score(matrix, set))));
      found += last(solve(matrix, budget, 9)).score().objective();
      possible += all.answer(budget).score().objective();
    }
    assertThat(found / possible).isGreaterThan(0.99);
  }

  /** Index 1 would replace index 0 at a gain, but the answer for a smaller budget predicts more. */
  @Test
  void buildsOnAnAnswerThatItMayNotReplace() {
    Option risky = new Option(new int[] {0}, option(40).cost(), 10);
    PlanCostMatrix matrix =
        PlanCostMatrix.of(
            items(1, 2, 4, 4),
            List.of(
                plans(100, option(30, 1), risky),
                plans(20, option(15, 2)),
                plans(20, option(15, 3))));

    assertThat(last(solve(matrix, 12 * UNIT, 9)).configuration().stream()).containsExactly(0, 2, 3);
  }

  @Test
  void oneLargeIndexTakesThePlaceOfSmallOnes() {
    PlanCostMatrix matrix =
        PlanCostMatrix.of(
            items(1, 1, 10),
            List.of(plans(30, option(0, 0)), plans(30, option(0, 1)), plans(100, option(0, 2))));

    assertThat(last(solve(matrix, 10 * UNIT, 9)).configuration().stream()).containsExactly(2);
  }

  /** Index 0 saves less on top of index 1 than its penalty, but in its place it pays no more. */
  @Test
  void aSlightlyBetterIndexReplacesAnother() {
    List<Item> items =
        items(5, 1).stream()
            .map(item -> new Item(item.bytes(), 0, 3, item.threshold(), item.excluded()))
            .toList();
    PlanCostMatrix matrix =
        PlanCostMatrix.of(items, List.of(plans(100, option(1, 0), option(3, 1))));

    assertThat(last(solve(matrix, 9 * UNIT, 9)).configuration().stream()).containsExactly(0);
  }

  @Test
  void findsIndexesThatHelpOnlyTogether() {
    PlanCostMatrix matrix = PlanCostMatrix.of(items(1, 1), List.of(plans(100, option(1, 0, 1))));

    assertThat(last(solve(matrix, 2 * UNIT, 9)).configuration().stream()).containsExactly(0, 1);
  }

  /** Item 0 saves most, and lures each other statement unless that has an index of its own. */
  @Test
  void mendsASuggestedSetThatItWouldNotFindAlone() {
    List<List<Option>> statements = new ArrayList<>(List.of(plans(900, option(1, 0))));
    IntStream.rangeClosed(1, 5)
        .forEach(item -> statements.add(plans(100, option(100, item), option(9000, 0))));
    PlanCostMatrix matrix = PlanCostMatrix.of(items(1, 1, 1, 1, 1, 1), statements);
    BitSet allButOne = new BitSet();
    allButOne.set(0, 5);

    assertThat(last(solve(matrix, 9 * UNIT, 9)).configuration().stream()).isEmpty();
    assertThat(last(solve(matrix, 9 * UNIT, 9, allButOne)).configuration().stream()).hasSize(6);
  }

  @Test
  void leavesOutAnIndexThatKeepsThePlannerFromFasterPlans() {
    PlanCostMatrix matrix =
        PlanCostMatrix.of(
            items(1, 2, 2),
            List.of(
                plans(100, option(50, 0), option(1, 1)), plans(100, option(50, 0), option(1, 2))));

    assertThat(last(solve(matrix, 9 * UNIT, 9)).configuration().stream()).containsExactly(1, 2);
  }

  /** Index 0 serves one statement and traps the other, unless index 1, useless alone, is there. */
  @Test
  void takesAnIndexTogetherWithTheOneThatCuresItsSlowPlan() {
    PlanCostMatrix matrix =
        PlanCostMatrix.of(
            items(1, 1),
            List.of(plans(100, option(1, 0)), plans(100, option(101, 1), option(900, 0))));

    assertThat(last(solve(matrix, 9 * UNIT, 9)).configuration().stream()).containsExactly(0, 1);
  }

  @ParameterizedTest
  @CsvSource({"1010, 0", "2000, 2"})
  void butNotWhereThePlannerOnlyJustPrefersTheCure(double costOfTheTrap, int chosen) {
    List<Option> trapped =
        PlanCostMatrix.withNearTies(
            plans(100, option(101, 1), option(900, 0)), List.of(1000.0, costOfTheTrap, 5000.0));
    PlanCostMatrix matrix =
        PlanCostMatrix.of(items(1, 1), List.of(plans(100, option(1, 0)), trapped));

    assertThat(last(solve(matrix, 9 * UNIT, 9)).configuration().cardinality()).isEqualTo(chosen);
  }

  @Test
  void neverTakesTwoMutuallyExclusiveIndexes() {
    List<Item> items = items(1, 2);
    items.get(0).excluded().set(1);
    items.get(1).excluded().set(0);
    PlanCostMatrix matrix =
        PlanCostMatrix.of(items, List.of(plans(100, option(1, 0)), plans(200, option(1, 1))));

    assertThat(last(solve(matrix, 9 * UNIT, 9)).configuration().stream()).containsExactly(1);
  }

  @Property(seed = "1", tries = 100)
  void eachSetKeepsTheWriteLimit(@ForAll long seed, @ForAll @IntRange(max = 10) int most) {
    PlanCostMatrix free = Matrices.random(seed, true);
    PlanCostMatrix matrix = withWriteLimit(free, most);

    for (Point point : solve(matrix, 64 * UNIT, 8)) {
      assertThat(maintenance(free, point.configuration())).isLessThanOrEqualTo(most);
      assertThat(point.score().objective())
          .isCloseTo(score(matrix, point.configuration()).objective(), within(1e-6));
    }
  }

  @Test
  void twoIndexesThatWriteLittleTakeThePlaceOfOneThatWritesMuch() {
    List<Item> items =
        IntStream.of(10, 5, 5)
            .mapToObj(cost -> new Item(UNIT, cost, 0, new BenefitThreshold(0, 0), new BitSet()))
            .toList();
    PlanCostMatrix matrix =
        PlanCostMatrix.of(
            items,
            List.of(plans(100, option(1, 0)), plans(70, option(1, 1)), plans(70, option(1, 2))));

    assertThat(last(solve(withWriteLimit(matrix, 10), 9 * UNIT, 9)).configuration().stream())
        .containsExactly(1, 2);
  }

  /** As if all items were on one table. */
  private static PlanCostMatrix withWriteLimit(PlanCostMatrix matrix, double most) {
    BitSet all = new BitSet();
    all.set(0, matrix.items().size());
    TableWriteLimit limit = new TableWriteLimit(all, set -> maintenance(matrix, set) <= most);
    return PlanCostMatrix.of(
        matrix.items().stream()
            .map(
                item ->
                    new Item(
                        item.bytes(),
                        item.maintenance(),
                        item.penalty(),
                        item.threshold(),
                        item.excluded(),
                        limit))
            .toList(),
        matrix.statements());
  }

  private static double maintenance(PlanCostMatrix matrix, BitSet set) {
    return set.stream().mapToDouble(item -> matrix.items().get(item).maintenance()).sum();
  }

  private static List<Point> solve(PlanCostMatrix matrix, long bytes, int most, BitSet... starts) {
    return new LocalSearchSolver(
            matrix,
            new BitSet(),
            most,
            new ParetoFrontier(Matrices.NOTHING, Double.POSITIVE_INFINITY))
        .solve(0, bytes, TRIES, List.of(starts));
  }

  private static Point last(List<Point> points) {
    return points.get(points.size() - 1);
  }
}
