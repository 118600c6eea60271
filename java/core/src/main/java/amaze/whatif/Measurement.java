package amaze.whatif;

import amaze.text.Phrases;
import amaze.workload.PlannedStatement;
import java.util.Map;

/**
 * What one call of a statement took under a plan with new indexes, in milliseconds.
 *
 * @param before under today's plan
 * @param isLowerBound whether the call was stopped at its limit
 * @param isRejected whether no set of indexes may lead to this plan, whatever else that set saves
 */
public record Measurement(double before, double after, boolean isLowerBound, boolean isRejected) {
  /** As in "Measured: 2 statements went from 1.2 s to 40 ms over all calls." */
  public static String describe(Map<PlannedStatement, Measurement> found) {
    double before = 0;
    double after = 0;
    for (Map.Entry<PlannedStatement, Measurement> each : found.entrySet()) {
      before += each.getValue().before * (double) each.getKey().statement().calls();
      after += each.getValue().after * (double) each.getKey().statement().calls();
    }
    return "Measured: %s went from %s to %s%s over all calls."
        .formatted(
            Phrases.statements(PlannedStatement.count(found.keySet())),
            Phrases.milliseconds(before),
            found.values().stream().anyMatch(Measurement::isLowerBound) ? "more than " : "",
            Phrases.milliseconds(after));
  }

  public double ratio() {
    return after / Math.max(1e-6, before);
  }
}
