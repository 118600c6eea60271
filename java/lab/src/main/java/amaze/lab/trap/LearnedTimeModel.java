package amaze.lab.trap;

import amaze.drift.Utility;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The paper's learned index utility: a plan's time from its features, on a logarithmic scale. The
 * trees start from the planner's cost. Alone, on so few plans, they err by enough for a generator
 * to find their errors instead of an advisor's.
 */
final class LearnedTimeModel implements AutoCloseable {
  private static final int FOLDS = 5;

  /** What starting any plan takes, in cost. */
  private static final double LEAST_COST = 5;

  /** A plan with hypothetical indexes, and what the statement took once they were built. */
  record Timed(List<Double> features, double cost, double milliseconds) {
    double[] row() {
      return features.stream().mapToDouble(feature -> feature).toArray();
    }
  }

  /** One statement without and with the indexes that were advised for its workload. */
  record Pair(Timed without, Timed with) {}

  private final LightGbmRegressor booster;

  LearnedTimeModel(List<Pair> pairs) {
    List<Timed> all =
        pairs.stream().flatMap(pair -> Stream.of(pair.without(), pair.with())).distinct().toList();
    booster =
        new LightGbmRegressor(
            all.stream().map(Timed::row).toList(),
            all.stream()
                .map(each -> Math.log(each.milliseconds() / (each.cost() + LEAST_COST)))
                .toList());
  }

  double milliseconds(double[] features, double cost) {
    return (cost + LEAST_COST) * Math.exp(booster.predict(features));
  }

  /**
   * The error of a workload's utility, by the model and by the planner's cost, held out in folds.
   */
  static String accuracy(List<List<Pair>> workloads) {
    List<Double> model = new ArrayList<>();
    List<Double> planner = new ArrayList<>();
    int folds = Math.min(FOLDS, workloads.size());
    for (int fold = 0; fold < folds; fold++) {
      int out = fold;
      List<Pair> rest =
          IntStream.range(0, workloads.size())
              .filter(i -> i % folds != out)
              .mapToObj(workloads::get)
              .flatMap(List::stream)
              .toList();
      try (LearnedTimeModel others = new LearnedTimeModel(rest)) {
        for (int i = fold; i < workloads.size(); i += folds) {
          double measured = share(workloads.get(i), Timed::milliseconds);
          model.add(
              Math.abs(
                  share(workloads.get(i), timed -> others.milliseconds(timed.row(), timed.cost()))
                      - measured));
          planner.add(Math.abs(share(workloads.get(i), Timed::cost) - measured));
        }
      }
    }
    return String.format(
        Locale.ROOT,
        "The learned utility rests on %d statements of %d workloads, timed without and with built indexes."
            + " Held out, it misses a workload's measured utility by %s, and the planner's cost by %s.",
        workloads.stream().mapToInt(List::size).sum(),
        workloads.size(),
        summary(model),
        summary(planner));
  }

  private static String summary(List<Double> errors) {
    return String.format(
        Locale.ROOT,
        "%.3f in the median (mean %.3f)",
        errors.stream().sorted().toList().get(errors.size() / 2),
        IudrStatistics.mean(errors, error -> error));
  }

  @Override
  public void close() {
    booster.close();
  }

  static double share(List<Pair> workload, ToDoubleFunction<Timed> time) {
    return Utility.sum(
            workload.stream()
                .map(
                    pair ->
                        new Utility(
                            time.applyAsDouble(pair.without()), time.applyAsDouble(pair.with())))
                .toList())
        .share();
  }
}
