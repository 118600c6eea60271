package amaze.sql;

import amaze.text.Phrases;
import java.util.regex.Pattern;

/**
 * A statement in one line, for a person. An ORM's statements differ in their tables and conditions,
 * so the list of columns is the first thing to go.
 *
 * <pre>
 * SELECT o.id, o.placed_at, o.status, o.note FROM orders o WHERE o.customer_id = $1
 * SELECT ... FROM orders o WHERE o.customer_id = $1
 * </pre>
 */
public final class StatementLabel {
  private static final int IN_SENTENCE = 160;
  private static final Pattern NAMED = Pattern.compile("(?s)\\bthe (statement|write) \".*\"");

  private StatementLabel() {}

  public static String line(String sql, int limit) {
    String whole = Phrases.line(sql, Integer.MAX_VALUE);
    if (whole.length() > limit && new Lexer(whole).next().is("select") && !whole.startsWith("/*")) {
      Tokens tokens = Tokens.of(sql);
      int from =
          tokens
              .positions(i -> tokens.get(i).is("from") && !tokens.get(i - 1).is("distinct"))
              .stream()
              .findFirst()
              .orElse(0);
      if (from > 2) {
        return Phrases.line(tokens.get(0).text() + " ... " + tokens.from(from).text(), limit);
      }
    }
    return Phrases.line(whole, limit);
  }

  /** As in {@code the statement "SELECT * FROM t WHERE a = $1"}. It holds none of its values. */
  public static String named(String sql) {
    return named(sql, false);
  }

  public static String named(String sql, boolean writes) {
    String text = line(NormalisedText.of(sql).text(), IN_SENTENCE);
    return (writes ? "the write" : "the statement") + " \"" + text + '"';
  }

  /** A stored sentence, for a reader who may not see the statement that it has {@link #named}. */
  public static String withoutText(String sentence) {
    return NAMED.matcher(sentence).replaceAll("a $1");
  }
}
