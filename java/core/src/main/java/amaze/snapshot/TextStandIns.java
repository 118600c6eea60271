package amaze.snapshot;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Stand-ins for texts, in the same order under any collation, and as long where that leaves room. A
 * LIKE pattern's stand-in matches the stand-ins of the texts that the pattern matches.
 *
 * <pre>
 * ann   bob    bobby green   LIKE 'bo%'   LIKE '%een'
 * 01x   0203   0204qazxxxx   LIKE '02%'    LIKE '%qaz%'
 * </pre>
 */
final class TextStandIns {
  /** A wider value has no statistics. */
  private static final int LONGEST = 1024;

  /** A pattern as its fixed start, and the rest from the first wildcard on. */
  private record Like(String prefix, String rest) {
    static Like of(String pattern) {
      StringBuilder prefix = new StringBuilder();
      int at = 0;
      while (at < pattern.length() && "%_".indexOf(pattern.charAt(at)) < 0) {
        at += pattern.charAt(at) == '\\' && at + 1 < pattern.length() ? 1 : 0;
        prefix.append(pattern.charAt(at++));
      }
      return new Like(prefix.toString(), pattern.substring(at));
    }

    /** Each part is taken at its first place, so that no pattern takes long. */
    Pattern regex() {
      StringBuilder regex = new StringBuilder("(?>" + Pattern.quote(prefix));
      for (int at = 0; at < rest.length(); at++) {
        char sign = rest.charAt(at);
        at += sign == '\\' && at + 1 < rest.length() ? 1 : 0;
        regex.append(
            sign == '%'
                ? ")(?>.*?"
                : sign == '_' ? "." : Pattern.quote(rest.substring(at, at + 1)));
      }
      return Pattern.compile(regex + "\\z)", Pattern.DOTALL);
    }
  }

  private final Map<String, String> standIns = new HashMap<>();
  private final Map<String, String> starts = new HashMap<>();
  private final Map<String, String> marks = new HashMap<>();
  private final Set<String> fixed;

  /**
   * @param fixed the texts and patterns that stay
   * @param sorter puts texts in the order of their collation
   */
  TextStandIns(
      Set<String> texts,
      Set<String> patterns,
      Set<String> fixed,
      Function<Collection<String>, List<String>> sorter) {
    this.fixed = fixed;
    Set<String> all = new HashSet<>(texts);
    all.addAll(fixed);
    Set<String> prefixes = new HashSet<>();
    Set<String> staying = new HashSet<>(fixed);
    Map<String, Pattern> marked = new LinkedHashMap<>();
    for (String pattern : sorter.apply(patterns)) {
      Like like = Like.of(pattern);
      all.add(like.prefix());
      if (!like.rest().isEmpty() && !like.prefix().isEmpty()) {
        prefixes.add(like.prefix());
      }
      if (fixed.contains(pattern)) {
        staying.add(like.prefix());
      } else if (!like.rest().matches("%*")) {
        marks.put(pattern, mark(marks.size(), like.rest().replace("%", "").length()));
        marked.put(marks.get(pattern), like.regex());
      }
    }
    List<String> sorted = sorter.apply(all);
    // Few constants start with a zero, as these all do.
    String digits = "%0" + (Integer.toString(sorted.size()).length() + 1) + "d";
    String lastFixed = "";
    for (int rank = 0; rank < sorted.size(); rank++) {
      String text = sorted.get(rank);
      if (text.isEmpty() || staying.contains(text)) {
        lastFixed = text;
        starts.put(text, text);
        standIns.put(text, text);
        continue;
      }
      StringBuilder standIn = new StringBuilder(lastFixed);
      for (int end = 1; end < text.length() && !prefixes.isEmpty(); end++) {
        String prefix = text.substring(0, end);
        if (prefixes.contains(prefix) && starts.containsKey(prefix)) {
          standIn = new StringBuilder(starts.get(prefix));
        }
      }
      starts.put(text, standIn.append(String.format(Locale.ROOT, digits, rank + 1)).toString());
      // It precedes the texts that start with it.
      standIn.append(prefixes.contains(text) ? String.format(Locale.ROOT, digits, 0) : "");
      for (Map.Entry<String, Pattern> mark : marked.entrySet()) {
        standIn.append(mark.getValue().matcher(text).matches() ? mark.getKey() : "");
      }
      standIns.put(text, padded(standIn.toString(), text.length()));
    }
  }

  String of(String text) {
    return standIns.getOrDefault(text, "");
  }

  String ofPattern(String pattern) {
    if (fixed.contains(pattern)) {
      return pattern;
    }
    Like like = Like.of(pattern);
    String start =
        like.rest().isEmpty() ? of(like.prefix()) : starts.getOrDefault(like.prefix(), "");
    return start.replaceAll("[%_\\\\]", "\\\\$0")
        + (like.rest().isEmpty() ? "" : "%")
        + (marks.containsKey(pattern) ? marks.get(pattern) + "%" : "");
  }

  /** Letters that no other mark contains. The planner judges a pattern by its length. */
  private static String mark(int number, int length) {
    StringBuilder letters = new StringBuilder();
    Integer.toString(number).chars().forEach(digit -> letters.append((char) ('a' + digit - '0')));
    return padded("q" + letters + "z", length);
  }

  private static String padded(String text, int length) {
    return text + "x".repeat(Math.max(0, Math.min(length, LONGEST) - text.length()));
  }
}
