package amaze.sql;

import java.util.Optional;

/**
 * A recorded statement in the only form that amaze stores or shows: with a parameter for each
 * literal, without comments, and with very long lists shortened.
 *
 * <pre>
 * DECLARE c CURSOR FOR SELECT a FROM t WHERE b = 'x' ORDER BY 1 -- user 7
 * DECLARE c CURSOR FOR SELECT a FROM t WHERE b = $1 ORDER BY 1
 * </pre>
 *
 * @param shape a digest that is the same for texts that differ only in their values and in the
 *     lengths of their lists. It is empty for a text that cannot be planned
 * @param repeats the number of list members that repeat the form of an earlier one
 */
public record NormalisedText(String text, String shape, int repeats) {
  /** In characters, once its lists have been shortened. */
  public static final int LONGEST = 1_000_000;

  private static final String INCOMPLETE = "/* incomplete: ";

  /** The dots keep the start of a statement from being planned as if it were the whole. */
  private static final String END_OF_REASON = " */ ... ";

  private static final int KEPT_OF_INCOMPLETE = 200;

  /** It accepts any text, and needs little memory beyond the text itself. */
  public static NormalisedText of(String recorded) {
    return of(recorded, false);
  }

  /**
   * With a choice about JSON keys. pg_stat_statements erases them as values, but statements from a
   * log are told apart by them.
   */
  public static NormalisedText of(String recorded, boolean keepJsonKeys) {
    NormalisedText normalised = new Normaliser(withoutReason(recorded), keepJsonKeys).run();
    return whyIncomplete(recorded).map(normalised::cut).orElse(normalised);
  }

  /** Stands for a statement that cannot be planned, by the start of its normalised text. */
  public static NormalisedText incomplete(CharSequence start, String reason) {
    int end = Math.min(start.length(), KEPT_OF_INCOMPLETE);
    if (end > 0 && Character.isHighSurrogate(start.charAt(end - 1))) {
      end--;
    }
    // Without its last token if that is cut, so that a quoted name is not left open.
    String kept = start.subSequence(0, end).toString();
    Lexer lexer = new Lexer(kept);
    int whole = 0;
    for (Token token = lexer.next(); token.kind() != Token.Kind.END; token = lexer.next()) {
      whole = lexer.end() < end || end == start.length() ? lexer.end() : whole;
    }
    return new NormalisedText(
        INCOMPLETE + reason + END_OF_REASON + kept.substring(0, whole), "", 0);
  }

  /** The reason that {@link #incomplete} has put in a text. */
  public static Optional<String> whyIncomplete(String text) {
    int end = text.startsWith(INCOMPLETE) ? text.indexOf(END_OF_REASON, INCOMPLETE.length()) : -1;
    return end < 0 ? Optional.empty() : Optional.of(text.substring(INCOMPLETE.length(), end));
  }

  /** Only its start, with this reason in place of any other. */
  public NormalisedText cut(String reason) {
    return incomplete(withoutReason(text), reason);
  }

  private static String withoutReason(String text) {
    return whyIncomplete(text)
        .map(
            reason ->
                text.substring(INCOMPLETE.length() + reason.length() + END_OF_REASON.length()))
        .orElse(text);
  }

  public boolean isComplete() {
    return !shape.isEmpty();
  }
}
