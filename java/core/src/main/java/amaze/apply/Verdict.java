package amaze.apply;

import java.util.Locale;

/** What the measurements say of an index. */
public enum Verdict {
  /** There are too few calls so far. */
  WAITING,
  HELPED,
  NO_EFFECT,
  HARMED,
  /** There never were enough calls, and the figures from before the build are about to go. */
  UNKNOWN;

  /** As the history and the messages spell it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
