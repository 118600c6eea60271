package amaze.search;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The answer for each budget: of the configurations that fit it and predict no less than the answer
 * for any smaller budget, the one with the highest objective. This is where a larger budget is kept
 * from predicting less. It passes over a configuration that is not {@link RiskPolicy#isWorthTheRisk
 * worth its risk}.
 */
final class ParetoFrontier {
  record Point(BitSet configuration, Score score) {}

  /** By the least budget that gets each. */
  private final NavigableMap<Long, Point> answers = new TreeMap<>();

  /** One that loses to an answer in one figure only may win once that answer is displaced. */
  private List<Point> contenders = new ArrayList<>();

  private final double toleratedRisk;
  private long settled;
  private boolean stale;

  /** It starts with the answer for a budget that holds nothing else. */
  ParetoFrontier(Point first, double toleratedRisk) {
    this.toleratedRisk = toleratedRisk;
    answers.put(0L, first);
  }

  void offer(Point point) {
    contenders.add(point);
    stale = true;
  }

  /**
   * Makes the answers up to this budget final, because a run with such a budget has returned them.
   * A configuration that is found later competes only for larger budgets, however small it is.
   */
  void settle(long budget) {
    update();
    settled = budget;
    stale = true;
  }

  /** Gives new objectives to the answers that are still open to challenge. */
  void revise(ToDoubleFunction<BitSet> objective) {
    update();
    Map<Point, Point> revised = new HashMap<>();
    answers
        .tailMap(answers.floorKey(settled), true)
        .replaceAll(
            (budget, point) -> {
              Score old = point.score();
              Point now =
                  new Point(
                      point.configuration(),
                      old.less(old.objective() - objective.applyAsDouble(point.configuration())));
              revised.put(point, now);
              return now;
            });
    contenders.replaceAll(point -> revised.getOrDefault(point, point));
    stale = true;
  }

  Point answer(long budget) {
    update();
    return answers.floorEntry(budget).getValue();
  }

  /** The answers for the budgets between two sizes, in their order. */
  List<Point> answers(long from, long to) {
    update();
    return List.copyOf(answers.subMap(answers.floorKey(from), true, to, true).values());
  }

  boolean wouldTake(Score score) {
    return score.supersedes(answer(leastBudget(score)).score(), toleratedRisk);
  }

  /** A frontier of the last settled answer and the later ones, by other figures. */
  ParetoFrontier rescored(Function<BitSet, Score> scorer) {
    List<Point> points =
        answers(settled, Long.MAX_VALUE).stream()
            .map(point -> new Point(point.configuration(), scorer.apply(point.configuration())))
            .toList();
    ParetoFrontier other = new ParetoFrontier(points.get(0), toleratedRisk);
    other.settle(settled);
    points.forEach(other::offer);
    return other;
  }

  private long leastBudget(Score score) {
    return Math.max(settled + 1, score.bytes());
  }

  /**
   * One pass suffices: a contender that was passed over had a lower objective than the answer of
   * its time, predicted less or was too risky, and both figures only rise from answer to answer.
   */
  private void update() {
    if (!stale) {
      return;
    }
    stale = false;
    answers.tailMap(settled, false).clear();
    contenders.sort(
        Comparator.<Point>comparingLong(point -> leastBudget(point.score()))
            .thenComparingDouble(point -> -point.score().objective())
            .thenComparingLong(point -> point.score().bytes()));
    List<Point> kept = new ArrayList<>();
    Score last = answers.lastEntry().getValue().score();
    for (Point contender : contenders) {
      Score score = contender.score();
      if (score.isHigherInEither(last)) {
        kept.add(contender);
      }
      if (score.supersedes(last, toleratedRisk)) {
        answers.put(leastBudget(score), contender);
        last = score;
      }
    }
    contenders = kept;
  }

  /** At most this many of a frontier's points: those without which most would be lost. */
  static List<Point> spread(List<Point> points, int most) {
    List<Point> kept = new ArrayList<>(points);
    while (kept.size() > most) {
      int least =
          IntStream.range(0, kept.size() - 1)
              .boxed()
              .min(Comparator.comparingDouble(i -> loss(kept, i)))
              .orElse(0);
      kept.remove(least);
    }
    return kept;
  }

  /** What a point adds to the one before it, times the range of budgets that it answers. */
  private static double loss(List<Point> points, int place) {
    Score own = points.get(place).score();
    Score next = points.get(place + 1).score();
    double step =
        place > 0
            ? own.objective() - points.get(place - 1).score().objective()
            : next.objective() - own.objective();
    return step * Math.log((next.bytes() + 1.0) / (own.bytes() + 1.0));
  }
}
