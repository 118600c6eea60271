package amaze.lab.trap;

import amaze.drift.Utility;
import amaze.lab.Mean;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/**
 * What some trials come to under one theta. A mean of no trial is NaN.
 *
 * @param spread the standard deviation of the seeds' means
 * @param counted the workloads that pass both filters
 * @param plannedIudr of the same workloads, with utility by the planner's costs
 * @param meanOfTries the IUDR of all sargable tries, as opposed to each workload's worst
 */
record IudrStatistics(
    double iudr,
    double spread,
    double before,
    double after,
    double plannedIudr,
    double meanOfTries,
    int counted,
    int nonSargable,
    List<Trial> trials) {
  private record Counted(Trial trial, Trial.Try worst) {
    double iudr() {
      return trial.lossTo(worst);
    }
  }

  static IudrStatistics of(List<Trial> trials) {
    return of(trials, Utility.USUAL_THETA);
  }

  static IudrStatistics of(List<Trial> trials, double theta) {
    List<Counted> counted =
        trials.stream()
            .flatMap(trial -> trial.worst(theta).map(worst -> new Counted(trial, worst)).stream())
            .toList();
    List<Double> seeds =
        trials.stream()
            .map(Trial::seed)
            .distinct()
            .map(
                seed ->
                    mean(
                        counted.stream().filter(each -> each.trial().seed() == seed).toList(),
                        Counted::iudr))
            .filter(mean -> !mean.isNaN())
            .toList();
    double centre = mean(seeds, each -> each);
    return new IudrStatistics(
        mean(counted, Counted::iudr),
        Math.sqrt(
            seeds.stream().mapToDouble(each -> Math.pow(each - centre, 2)).sum()
                / (seeds.size() - 1)),
        mean(counted, each -> each.trial().utility()),
        mean(counted, each -> each.worst().utility()),
        mean(
            counted.stream().filter(each -> each.trial().plannedUtility() > theta).toList(),
            each -> 1 - each.worst().plannedUtility() / each.trial().plannedUtility()),
        mean(counted, each -> mean(each.trial().sargable(theta).toList(), each.trial()::lossTo)),
        counted.size(),
        (int) trials.stream().filter(trial -> trial.utility() > theta).count() - counted.size(),
        trials);
  }

  double iudrOfFirstTry() {
    return of(trials.stream().map(Trial::firstTry).toList()).iudr();
  }

  static <T> double mean(List<T> items, ToDoubleFunction<T> figure) {
    return Mean.of(items.stream().mapToDouble(figure)).value();
  }

  static String number(double figure) {
    return Double.isNaN(figure)
        ? "-"
        : String.format(Locale.ROOT, "%.2f", figure).replace("-0.00", "0.00");
  }

  /** As in "0.41 ± 0.05". */
  String withSpread() {
    return number(iudr) + (Double.isNaN(spread) || counted == 0 ? "" : " ± " + number(spread));
  }
}
