package amaze.regression;

import amaze.plan.Sketch;

/**
 * What became of one statement when indexes were built.
 *
 * @param group outcomes of one statement share it, so that none is tested on its twin
 * @param promised the ratio of the time after to the time before, as amaze foresaw it
 * @param ratio the same, as measured
 */
public record Outcome(String group, Sketch before, Sketch after, double promised, double ratio) {
  public boolean isSlower() {
    return ratio > Odds.SLOWER;
  }

  public double[] change() {
    return new Profile(before).change(new Profile(after), promised);
  }
}
