package amaze.snapshot;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/**
 * Stand-ins for numbers, in the same order. Histogram bounds are spread evenly, so that nothing but
 * their order is left. A statement's constant keeps its place within its bucket, from which the
 * planner estimates a range. The schema's constants stay what they are.
 *
 * <pre>
 * bounds  0   17      90   4000      constant  35
 *         0   1000  2000   3000                1247
 * </pre>
 *
 * @param unit every stand-in is a multiple of it, unless it is zero
 * @param step the usual distance between two bounds' stand-ins
 * @param room how far stand-ins may go beyond the outermost constant of the schema
 */
record OrdinalStandIns(BigDecimal unit, double step, double room) {
  /**
   * Where there is no room between two fixed values, neighbours can get the same stand-in.
   *
   * @param fixed those that stay, at least one
   * @param bounds those that are spread evenly
   * @param interpolated those that keep their place between two bounds
   */
  Map<BigDecimal, BigDecimal> of(
      Set<BigDecimal> values,
      Set<BigDecimal> fixed,
      Set<BigDecimal> bounds,
      Set<BigDecimal> interpolated) {
    NavigableSet<BigDecimal> knots = new TreeSet<>(bounds);
    knots.addAll(fixed);
    NavigableSet<BigDecimal> all = new TreeSet<>(values);
    all.addAll(knots);
    knots.addAll(List.copyOf(all.headSet(knots.first())));
    knots.addAll(List.copyOf(all.tailSet(knots.last())));
    List<BigDecimal> sorted = List.copyOf(all);
    double[] places = places(sorted, knots, fixed, interpolated);
    Map<BigDecimal, BigDecimal> standIns = new HashMap<>();
    int from = -1;
    for (int to = 0; to <= sorted.size(); to++) {
      if (to == sorted.size() || fixed.contains(sorted.get(to))) {
        BigDecimal[] between = between(sorted, places, from, to);
        for (int i = 0; i < between.length; i++) {
          standIns.put(sorted.get(from + 1 + i), between[i]);
        }
        from = to;
      }
    }
    fixed.forEach(value -> standIns.put(value, value));
    return standIns;
  }

  /** Each knot has a whole number. */
  private static double[] places(
      List<BigDecimal> sorted,
      NavigableSet<BigDecimal> knots,
      Set<BigDecimal> fixed,
      Set<BigDecimal> interpolated) {
    double[] places = new double[sorted.size()];
    int knot = -1;
    int placed = 0;
    BigDecimal below = sorted.get(0);
    for (int i = 0; i < places.length; i++) {
      BigDecimal value = sorted.get(i);
      BigDecimal above = knots.tailSet(value).first();
      if (knots.contains(value)) {
        places[i] = ++knot;
        below = value;
      } else if (interpolated.contains(value)
          && !(fixed.contains(below) && fixed.contains(above))) {
        // Between two values that stay, its place would be the value itself.
        places[i] =
            knot
                + value
                    .subtract(below)
                    .divide(above.subtract(below), 3, RoundingMode.HALF_UP)
                    .doubleValue();
      } else {
        continue;
      }
      for (int other = placed + 1; other < i; other++) {
        places[other] =
            places[placed] + (places[i] - places[placed]) * (other - placed) / (i - placed);
      }
      placed = i;
    }
    return places;
  }

  /** For the values between two fixed ones, of which one may lie outside the list. */
  private BigDecimal[] between(List<BigDecimal> sorted, double[] places, int from, int to) {
    BigDecimal[] found = new BigDecimal[to - from - 1];
    double first = from < 0 ? places[0] - 1 : places[from];
    double last = to == places.length ? places[to - 1] + 1 : places[to];
    // A bucket with many values needs room for them all.
    double open =
        Math.min(room, Math.max(step * (last - first), 4 * unit.doubleValue() * (to - from)));
    BigDecimal low =
        from < 0 ? sorted.get(to).subtract(BigDecimal.valueOf(open)) : sorted.get(from);
    BigDecimal high = to == places.length ? low.add(BigDecimal.valueOf(open)) : sorted.get(to);
    BigDecimal span = high.subtract(low);
    BigDecimal least = unit;
    if (unit.signum() == 0) {
      BigDecimal fine =
          span.divide(
              BigDecimal.valueOf(Math.max(step * (last - first), 4.0 * (to - from))),
              new MathContext(2));
      least = BigDecimal.ONE.scaleByPowerOfTen(Math.min(0, fine.precision() - fine.scale() - 1));
    }
    BigDecimal before = multiple(low, least, RoundingMode.FLOOR);
    for (int i = 0; i < found.length; i++) {
      BigDecimal share = BigDecimal.valueOf((places[from + 1 + i] - first) / (last - first));
      found[i] =
          multiple(low.add(span.multiply(share)), least, RoundingMode.HALF_UP)
              .max(before.add(least));
      before = found[i];
    }
    BigDecimal after = multiple(high, least, RoundingMode.CEILING);
    for (int i = found.length - 1; i >= 0; i--) {
      found[i] =
          found[i].min(after.subtract(least)).max(multiple(low, least, RoundingMode.CEILING));
      after = found[i];
    }
    return found;
  }

  private static BigDecimal multiple(BigDecimal value, BigDecimal of, RoundingMode rounding) {
    return value.divide(of, 0, rounding).multiply(of);
  }
}
