package amaze.trial;

import java.util.Set;

/**
 * One statement under different sets of the indexes on trial. Each set is given by the build_id of
 * the indexes that are hidden. The same question always gets the same answer.
 */
public interface Experiment {
  /** The indexes on trial that are on its tables. No other can change its plan. */
  Set<Long> indexes();

  /** Those of them that its plans read. */
  Set<Long> used(Set<Long> hidden);

  /** Those of them that were advised for it. */
  Set<Long> advised();

  TrialResult compare(Set<Long> hiddenBefore, Set<Long> hiddenAfter);

  /** How often it is called. */
  double calls();

  /** Whether an index can be hidden from it alone. */
  boolean canBeExempted();
}
