package amaze.candidate;

/**
 * How wide an index may be.
 *
 * @param keys the most keys
 * @param columns the most keys and included columns together
 */
public record Width(int keys, int columns) {
  public static final Width USUAL = new Width(3, 6);
}
