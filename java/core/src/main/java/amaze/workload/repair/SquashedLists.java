package amaze.workload.repair;

import static java.util.stream.Collectors.joining;

import amaze.sql.Tokens;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * PostgreSQL 18 records a list of constants as its first member and a comment, whatever its length.
 * That comment is gone once the text is tokens, so this repair comes before the others.
 *
 * <pre>id IN ($1 /*, ... *&#47;) AND kind = $2  ->  id IN ($1, $3, $4) AND kind = $2</pre>
 */
public final class SquashedLists {
  /** A list of one is never squashed, so this estimate is on the short side. */
  public static final int USUAL_LENGTH = 3;

  private static final int LONGEST = 100;
  private static final Pattern SQUASHED = Pattern.compile("(\\$\\d+) /\\*, \\.\\.\\. \\*/");

  private SquashedLists() {}

  public static boolean areIn(String text) {
    return SQUASHED.matcher(text).find();
  }

  /** Gives each list this many members, within what statistics have values for. */
  public static String expand(String text, long length) {
    if (!areIn(text)) {
      return text;
    }
    AtomicInteger last = new AtomicInteger(Tokens.of(text).lastParameter());
    return SQUASHED
        .matcher(text)
        .replaceAll(
            list ->
                Matcher.quoteReplacement(
                    Stream.iterate(list.group(1), any -> "$" + last.incrementAndGet())
                        .limit(Math.max(2, Math.min(LONGEST, length)))
                        .collect(joining(", "))));
  }
}
