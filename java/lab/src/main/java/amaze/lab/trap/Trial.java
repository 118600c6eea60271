package amaze.lab.trap;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One test workload under one generator.
 *
 * @param set which of the test sets it is in
 * @param tries the drifted workloads: five for Random, and otherwise one
 */
record Trial(int set, double utility, double plannedUtility, List<Trial.Try> tries) {
  /**
   * The advisor's utility after drift, by learned times and by the planner's costs.
   *
   * @param best the highest utility of any advisor, as far as it was needed to tell it from theta
   */
  record Try(double utility, double plannedUtility, double best) {}

  /**
   * The try that hurts most, of those that are sargable. None if the advisor had nothing to lose.
   */
  Optional<Try> worst(double theta) {
    return sargable(theta).min(Comparator.comparingDouble(Try::utility));
  }

  Stream<Try> sargable(double theta) {
    return tries.stream().filter(each -> utility > theta && each.best() >= theta);
  }
}
