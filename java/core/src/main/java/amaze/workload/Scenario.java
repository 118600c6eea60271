package amaze.workload;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One way to draw values for equalities. Calls ask for a member or an account about as often as it
 * has rows, so a heavy value is drawn often. A status is different: calls tend to look for the rows
 * that lack its usual value.
 *
 * @param rank where among the rows a value lies, with the most common values first. At 1 it is the
 *     median of the distinct values
 * @param selective whether a condition on a column with one dominant value keeps the few other rows
 * @param prior the share of calls that it stands for, unless their blocks say otherwise
 */
record Scenario(double rank, Optional<Boolean> selective, double prior) {
  static final Scenario TYPICAL = new Scenario(1, Optional.empty(), 1);

  private static final double SELECTIVE_SHARE = 2.0 / 3;

  static final List<Scenario> PLAUSIBLE =
      Stream.of(ranked(1, 0.35), ranked(0.55, 0.25), ranked(0.2, 0.25), ranked(0.04, 0.15))
          .flatMap(both -> both)
          .toList();

  private static Stream<Scenario> ranked(double rank, double prior) {
    return Stream.of(
        new Scenario(rank, Optional.of(true), prior * SELECTIVE_SHARE),
        new Scenario(rank, Optional.of(false), prior * (1 - SELECTIVE_SHARE)));
  }
}
