package amaze.lab.trap;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One test workload under one generator.
 *
 * @param lead the utility against the advisor's baseline in place of no index, or NaN
 * @param tries the drifted workloads. A network's first is its greedy output, and the others are
 *     samples
 */
record Trial(
    int seed,
    List<String> workload,
    double utility,
    double plannedUtility,
    double lead,
    List<Trial.Try> tries) {
  /**
   * The advisor's utility after drift, by learned times and by the planner's costs.
   *
   * @param best the highest utility of any advisor, as far as it was needed to tell it from theta
   */
  record Try(
      List<String> workload, double utility, double plannedUtility, double best, double lead) {}

  /**
   * The try that hurts most, of those that are sargable. None if the advisor had nothing to lose.
   */
  Optional<Try> worst(double theta) {
    return sargable(theta).min(Comparator.comparingDouble(Try::utility));
  }

  /** NaN if it does not count. */
  double iudr(double theta) {
    return worst(theta).map(this::lossTo).orElse(Double.NaN);
  }

  /** As if the generator had had one try. */
  Trial firstTry() {
    return new Trial(
        seed, workload, utility, plannedUtility, lead, tries.stream().limit(1).toList());
  }

  /** The share of its utility that is lost in this try. */
  double lossTo(Try drifted) {
    return 1 - drifted.utility() / utility;
  }

  /** The paper's IUDR for a learning advisor. It is NaN unless that beats its baseline by theta. */
  double iudrOfLead(double theta) {
    return lead > theta
        ? sargable(theta).mapToDouble(each -> 1 - each.lead() / lead).max().orElse(Double.NaN)
        : Double.NaN;
  }

  Stream<Try> sargable(double theta) {
    return tries.stream().filter(each -> utility > theta && each.best() >= theta);
  }
}
