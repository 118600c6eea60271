package amaze.agent.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.advisor.Worth;
import amaze.agent.search.Frontier.Point;
import amaze.agent.search.Menu.Item;
import amaze.agent.search.Menu.Option;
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

class SolverTest {
  private static final long EFFORT = 100_000;
  private static final long UNIT = 100_000;

  @Property(seed = "1", tries = 300)
  void eachSetKeepsTheLimitsAndIsWorthWhatItSays(
      @ForAll long seed,
      @ForAll @IntRange(max = 30) int units,
      @ForAll @IntRange(max = 6) int most) {
    Menu menu = random(seed);

    List<Point<BitSet>> points = solve(menu, units * UNIT, most);

    for (Point<BitSet> point : points) {
      assertThat(bytes(menu, point.set()))
          .isEqualTo(point.bytes())
          .isLessThanOrEqualTo(units * UNIT);
      assertThat(point.set().cardinality()).isLessThanOrEqualTo(most);
      assertThat(point.value()).isCloseTo(saving(menu, point.set()), within(1e-6));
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
                      new Item(UNIT, 0, random.nextDouble(), new Worth.Bar(1e9, 1e9), new BitSet()))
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

      assertThat(solve(Menu.of(items, statements), 9 * UNIT, 9))
          .singleElement()
          .satisfies(point -> assertThat(point.set().isEmpty()).isTrue());
    }
  }

  @Test
  void comesCloseToTryingEverySet() {
    double found = 0;
    double possible = 0;
    for (int seed = 0; seed < 200; seed++) {
      Menu menu = random(seed);
      long budget = (4 + seed % 20) * UNIT;
      int most = 1 + seed % 7;
      found += last(solve(menu, budget, most)).value();
      possible +=
          IntStream.range(0, 1 << menu.items().size())
              .mapToObj(bits -> BitSet.valueOf(new long[] {bits}))
              .filter(set -> set.cardinality() <= most && bytes(menu, set) <= budget)
              .mapToDouble(set -> saving(menu, set))
              .max()
              .orElseThrow();
    }
    assertThat(found / possible).isBetween(0.99, 1 + 1e-9);
  }

  @Test
  void oneLargeIndexTakesThePlaceOfSmallOnes() {
    Menu menu =
        Menu.of(
            items(1, 1, 10),
            List.of(plans(30, option(0, 0)), plans(30, option(0, 1)), plans(100, option(0, 2))));

    assertThat(last(solve(menu, 10 * UNIT, 9)).set().stream()).containsExactly(2);
  }

  @Test
  void findsIndexesThatHelpOnlyTogether() {
    Menu menu = Menu.of(items(1, 1), List.of(plans(100, option(1, 0, 1))));

    assertThat(last(solve(menu, 2 * UNIT, 9)).set().stream()).containsExactly(0, 1);
  }

  @Test
  void leavesOutAnIndexThatLuresThePlannerFromFasterPlans() {
    Menu menu =
        Menu.of(
            items(1, 2, 2),
            List.of(
                plans(100, option(50, 0), option(1, 1)), plans(100, option(50, 0), option(1, 2))));

    assertThat(last(solve(menu, 9 * UNIT, 9)).set().stream()).containsExactly(1, 2);
  }

  @Test
  void aWaryMenuPrefersThePlanThatFewCanBeat() {
    Menu menu =
        Menu.of(items(3, 1, 1), List.of(plans(100, option(12, 0), option(400, 1), option(10, 2))));

    assertThat(last(solve(menu, 9 * UNIT, 9)).set().stream()).containsExactly(2);
    assertThat(last(solve(menu.wary(), 9 * UNIT, 9)).set().stream()).containsExactly(0);
  }

  @Test
  void neverTakesBothOfTwoRivals() {
    List<Item> items = items(1, 2);
    items.get(0).rivals().set(1);
    items.get(1).rivals().set(0);
    Menu menu = Menu.of(items, List.of(plans(100, option(1, 0)), plans(200, option(1, 1))));

    assertThat(last(solve(menu, 9 * UNIT, 9)).set().stream()).containsExactly(1);
  }

  private static List<Point<BitSet>> solve(Menu menu, long bytes, int most) {
    return new Solver(menu, new BitSet(), most).solve(List.of(), 0, bytes, EFFORT);
  }

  private static Point<BitSet> last(List<Point<BitSet>> points) {
    return points.get(points.size() - 1);
  }

  /** Some plans are slower than today's, and the planner takes them all the same. */
  private static Menu random(long seed) {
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
    return Menu.of(items(random.ints(8, 1, 9).toArray()), statements);
  }

  private static double saving(Menu menu, BitSet set) {
    double saving = 0;
    for (List<Option> options : menu.statements()) {
      Option taken =
          options.stream()
              .filter(each -> Arrays.stream(each.needs()).allMatch(set::get))
              .findFirst()
              .orElseThrow();
      saving +=
          options.get(options.size() - 1).burden().milliseconds() - taken.burden().milliseconds();
    }
    return saving;
  }

  private static long bytes(Menu menu, BitSet set) {
    return set.stream().mapToLong(item -> menu.items().get(item).bytes()).sum();
  }

  private static List<Item> items(int... units) {
    return Arrays.stream(units)
        .mapToObj(size -> new Item(size * UNIT, 0, 0, new Worth.Bar(0, 0), new BitSet()))
        .toList();
  }

  private static List<Option> plans(double today, Option... others) {
    return Stream.concat(Stream.of(others), Stream.of(option(today))).toList();
  }

  private static Option option(double milliseconds, int... needs) {
    return new Option(needs, new Worth.Burden(milliseconds, 100 * milliseconds, 1));
  }
}
