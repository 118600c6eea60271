package amaze.whatif.size;

/**
 * The keys that a row puts in a GIN index.
 *
 * @param distinctPerRow those of them that no other row among some thousands has put there before
 */
public record GinKeys(double perRow, double distinctPerRow) {
  private static final double BYTES_PER_KEY = 8;
  private static final double DISTINCT_SHARE = 0.3;

  /** For values of this width that cannot be sampled. */
  public static GinKeys guess(double width) {
    double keys = Math.max(1, width / BYTES_PER_KEY);
    return new GinKeys(keys, DISTINCT_SHARE * keys);
  }

  public GinKeys plus(GinKeys other) {
    return new GinKeys(perRow + other.perRow, distinctPerRow + other.distinctPerRow);
  }
}
