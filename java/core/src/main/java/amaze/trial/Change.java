package amaze.trial;

/** What one plan does to the time of another. */
public enum Change {
  FASTER,
  /** No difference beyond noise. */
  SAME,
  SLOWER,
  /** It could not be timed. */
  UNKNOWN
}
