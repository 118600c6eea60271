package amaze.search;

import amaze.search.ParetoFrontier.Point;
import amaze.search.PlanCostMatrix.Item;
import amaze.search.PlanCostMatrix.Option;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Cost matrices for tests, and their scores worked out the plain way. */
final class Matrices {
  static final long UNIT = 32 * 1024;
  static final Point NOTHING = new Point(new BitSet(), new Score(0, 0, 0, 0));

  private Matrices() {}

  /**
   * Some plans are slower than today's, and the planner takes them all the same.
   *
   * @param risky whether the objective adds risks and penalties to the prediction
   */
  static PlanCostMatrix random(long seed, boolean risky) {
    Random random = new Random(seed);
    List<List<Option>> statements = new ArrayList<>();
    for (int statement = 0; statement < 6; statement++) {
      Option[] options = new Option[4];
      for (int i = 0; i < options.length; i++) {
        int predicted = 10 * random.nextInt(12);
        int[] needs = random.ints(1 + random.nextInt(2), 0, 8).distinct().sorted().toArray();
        int risk = risky && random.nextBoolean() ? random.nextInt(50) : 0;
        options[i] = new Option(needs, option(predicted + risk).cost(), predicted);
      }
      statements.add(plans(100, options));
    }
    List<Item> items = new ArrayList<>();
    for (int units : random.ints(8, 1, 9).toArray()) {
      items.add(risky ? item(units, random.nextInt(5), random.nextInt(15)) : item(units, 0, 0));
    }
    return PlanCostMatrix.of(items, statements);
  }

  static Option taken(List<Option> options, BitSet configuration) {
    return options.stream()
        .filter(each -> Arrays.stream(each.needs()).allMatch(configuration::get))
        .findFirst()
        .orElseThrow();
  }

  static Score score(PlanCostMatrix matrix, BitSet configuration) {
    double objective = 0;
    double predicted = 0;
    long bytes = 0;
    for (List<Option> options : matrix.statements()) {
      double today = options.get(options.size() - 1).predicted();
      objective += today - taken(options, configuration).cost().milliseconds();
      predicted += today - taken(options, configuration).predicted();
    }
    for (Item item : configuration.stream().mapToObj(matrix.items()::get).toList()) {
      objective -= item.maintenance() + item.penalty();
      predicted -= item.maintenance();
      bytes += item.bytes();
    }
    return new Score(objective, predicted, bytes, configuration.cardinality());
  }

  static List<Item> items(int... units) {
    return Arrays.stream(units).mapToObj(size -> item(size, 0, 0)).toList();
  }

  static List<Option> plans(double today, Option... others) {
    return Stream.concat(Stream.of(others), Stream.of(option(today))).toList();
  }

  static Option option(double milliseconds, int... needs) {
    return new Option(
        needs,
        new BenefitThreshold.StatementCost(milliseconds, 100 * milliseconds, 1),
        milliseconds);
  }

  private static Item item(int units, double maintenance, double penalty) {
    return new Item(units * UNIT, maintenance, penalty, new BenefitThreshold(0, 0), new BitSet());
  }
}
