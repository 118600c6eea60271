package amaze.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Queries under a set, against the same without it, each weighed by its calls. A query that fails
 * without the set counts on neither side.
 *
 * @param improvementPct the relative workload improvement of the AMAZe paper (Li et al.)
 * @param benefitToCost that paper's seconds saved per MB built, or null if nothing was built
 * @param regressed how many times as long each regressed query takes
 * @param capped the queries that count as the cap, because they ran past it or failed
 */
record Score(
    double seconds,
    double improvementPct,
    @Nullable Double benefitToCost,
    double plannerSavingPct,
    Map<String, Double> regressed,
    List<String> capped,
    Map<String, Double> querySeconds) {
  private static final double REGRESSION_RATIO = 1.2;
  private static final double REGRESSION_SECONDS = 0.1;

  static Score of(Measurement without, Measurement with) {
    double secondsBefore = 0;
    double seconds = 0;
    double costBefore = 0;
    double cost = 0;
    Map<String, Double> regressed = new LinkedHashMap<>();
    Map<String, Double> times = new LinkedHashMap<>();
    List<String> capped = new ArrayList<>();
    for (Map.Entry<String, Measurement.Query> entry : without.queries().entrySet()) {
      Measurement.Query before = entry.getValue();
      if (before.timed().failure() != null) {
        continue;
      }
      Measurement.Query after = requireNonNull(with.queries().get(entry.getKey()));
      double was = before.timed().seconds() * before.calls();
      double is = after.timed().seconds() * before.calls();
      secondsBefore += was;
      seconds += is;
      costBefore += before.cost() * before.calls();
      cost += (after.timed().failure() == null ? after.cost() : before.cost()) * before.calls();
      times.put(entry.getKey(), is);
      if (is > was * REGRESSION_RATIO && is - was > REGRESSION_SECONDS) {
        regressed.put(entry.getKey(), is / was);
      }
      if (!after.timed().finished()) {
        capped.add(entry.getKey());
      }
    }
    return new Score(
        seconds,
        saved(secondsBefore, seconds),
        with.builtBytes() == 0 ? null : (secondsBefore - seconds) / (with.builtBytes() / 0x1p20),
        saved(costBefore, cost),
        regressed,
        capped,
        times);
  }

  private static double saved(double before, double after) {
    return before == 0 ? 0 : 100 * (1 - after / before);
  }
}
