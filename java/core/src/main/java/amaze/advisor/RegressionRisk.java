package amaze.advisor;

import amaze.index.Index;
import amaze.indicator.RatioDistribution;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import java.util.Collection;
import java.util.Optional;

/**
 * What the regression indicator says of an index. Each chance is a mean over the statements that
 * use the index, weighted by their time.
 *
 * @param slower that a statement regresses
 * @param fallsShort that under half of its saving comes
 * @param worst the highest chance of a regression in any one statement
 */
public record RegressionRisk(double slower, double fallsShort, double worst) {
  /** From here on a statement's risk gets a warning. The model card tells how many that catches. */
  public static final double WARNED = 0.07;

  private static final double LIKELY_SLOWER = 0.25;
  private static final double LIKELY_SHORT = 0.5;

  /** None with the indicator off, or where no plan uses the index. */
  public static Optional<RegressionRisk> of(Index index, ConfigurationDelta effect, WhatIf whatIf) {
    double time = 0;
    double slower = 0;
    double fallsShort = 0;
    double worst = 0;
    for (ConfigurationDelta.Change change : effect.changes()) {
      PlannedStatement statement = change.statement();
      Optional<RatioDistribution> odds =
          change.after().uses(index)
              ? whatIf.indicatorScore(statement, change.after())
              : Optional.empty();
      if (odds.isPresent()) {
        double weight = Math.max(1e-9, statement.milliseconds());
        time += weight;
        slower += weight * odds.get().slower();
        fallsShort += weight * odds.get().fallsShort(change.after().ratio());
        worst = Math.max(worst, odds.get().slower());
      }
    }
    return time > 0
        ? Optional.of(new RegressionRisk(slower / time, fallsShort / time, worst))
        : Optional.empty();
  }

  /** Once the whole set is built. */
  public static Optional<RegressionRisk> of(Index index, Collection<Index> set, WhatIf whatIf) {
    return of(
        index,
        new ConfigurationDelta(
            whatIf
                .users(index, set)
                .map(
                    user ->
                        new ConfigurationDelta.Change(
                            user, user.today(), whatIf.estimate(user, set)))
                .toList(),
            0),
        whatIf);
  }

  public boolean isHigh() {
    return slower >= LIKELY_SLOWER || fallsShort >= LIKELY_SHORT;
  }

  /** For a DBA, where there is something to say. */
  public Optional<String> warning() {
    if (worst >= WARNED) {
      return Optional.of(
          "One statement that uses it has a chance of " + percent(worst) + " to get slower.");
    }
    return Optional.of(
            "There is a chance of " + percent(fallsShort) + " that under half of its gain comes.")
        .filter(any -> fallsShort >= LIKELY_SHORT);
  }

  /** For a language model. */
  public String describe() {
    return "risk " + percent(slower) + " slower, " + percent(fallsShort) + " little gain";
  }

  private static String percent(double chance) {
    return Math.round(100 * chance) + "%";
  }
}
