package amaze.candidate;

/**
 * How wide an index may be.
 *
 * @param keys the most keys
 * @param columns the most keys and included columns together
 */
public record IndexWidthLimit(int keys, int columns) {
  public static final IndexWidthLimit USUAL = new IndexWidthLimit(3, 6);
}
