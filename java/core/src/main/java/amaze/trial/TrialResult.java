package amaze.trial;

import amaze.text.Phrases;
import java.util.List;

/**
 * What one set of indexes does to a statement, against another set.
 *
 * @param before the mean milliseconds of the calls that were timed. Those whose plan stays are not
 * @param share of the statement's calls, for which those stand
 * @param calls how many were timed
 * @param stopped whether a call was stopped under the second set, so that it takes at least this
 * @param obstacle why the change is unknown, or how a call failed under the second set alone
 */
public record TrialResult(
    Change change,
    double before,
    double after,
    double share,
    int calls,
    boolean stopped,
    String obstacle) {
  static final TrialResult SAME_PLANS = new TrialResult(Change.SAME, 0, 0, 0, 0, false, "");

  private static final String NOT_REPRODUCED = "its calls cannot be reproduced, as ";

  /** For calls that do not do in a trial what they did for the application. */
  static TrialResult notReproduced(String why) {
    return unknown(NOT_REPRODUCED + why);
  }

  boolean isNotReproduced() {
    return obstacle.startsWith(NOT_REPRODUCED);
  }

  static TrialResult unknown(String obstacle) {
    return new TrialResult(Change.UNKNOWN, 0, 0, 0, 0, false, obstacle);
  }

  public boolean is(Change... anyOf) {
    return List.of(anyOf).contains(change);
  }

  /** The milliseconds that the statement's mean call gains. */
  public double gain() {
    return share * (before - after);
  }

  /** As in "went from 1.2 s to 4.0 ms". */
  public String describe() {
    if (!obstacle.isEmpty()) {
      return "failed (" + obstacle + ")";
    }
    return "%swent from %s to %s%s"
        .formatted(
            share == 0 && calls > 0 ? "with other values " : "",
            Phrases.milliseconds(before),
            stopped ? "over " : "",
            Phrases.milliseconds(after));
  }
}
