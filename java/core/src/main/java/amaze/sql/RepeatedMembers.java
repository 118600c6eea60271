package amaze.sql;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows a text while it is written, and finds the lists whose members differ only in their
 * values: those of IN, ARRAY and VALUES, the arms of CASE and UNION, and chains of OR and AND. It
 * digests the text as if each form of member stood there once, and cuts a very long list short.
 *
 * <pre>a IN ($1, $2, $3) OR b = $4 OR b = $5  has the digest of  a IN ($1) OR b = $2</pre>
 */
final class RepeatedMembers {
  /** The levels of lists within one bracket. Each member of one is a list of the next. */
  private static final int WHOLE = 0;

  private static final int UNION = 1;
  private static final int COMMA = 2;
  private static final int OR = 3;
  private static final int AND = 4;

  /** By level. Each arm of a UNION is a scan of its own, and so takes longest to plan. */
  private static final int[] MOST_MEMBERS = {1, 20, 1_000, 100, 100};

  private static final int MOST_CHARACTERS = 16_000;

  private static final Set<String> CLAUSES =
      Normaliser.words(
          ", from join on using where group having window set as when then else do intersect except");
  private static final Set<String> AFTER_UNION =
      Normaliser.words("order limit offset fetch for returning ;");
  private static final Set<String> KEYWORD_VALUES = Normaliser.words("null true false default");

  private static final long VALUE = 1;
  private static final long BRACKETS = 2;

  /** What separates the members at the level COMMA. */
  private enum Separator {
    NONE,
    COMMAS,
    /** The commas between the rows of VALUES. */
    ROWS,
    WHEN
  }

  private final StringBuilder text;
  private final Deque<Bracket> outer = new ArrayDeque<>();
  private Bracket bracket = new Bracket(Separator.NONE, false);
  private String last = "";
  private int tokens;
  private int repeats;

  RepeatedMembers(StringBuilder text) {
    this.text = text;
  }

  /** Takes the next token, in lower case, before it or the space before it is in the text. */
  void accept(String word, boolean isValue) {
    if (bracket.separator == Separator.ROWS && !word.equals("(") && !word.equals(",")) {
      bracket.endList(COMMA);
      bracket.separator = Separator.NONE;
    }
    // Drivers make up the name of each cursor.
    boolean cursor = tokens++ == 1 && last.equals("declare");
    boolean inList = bracket.separator == Separator.COMMAS || bracket.separator == Separator.ROWS;
    if (inList && word.equals(",")) {
      separate(COMMA, word);
    } else if (isValue || cursor || isKeywordValue(word)) {
      bracket.lists[AND].add(VALUE, false);
    } else if (!opensOrCloses(word) && !separates(word)) {
      add(word);
    }
    last = word;
  }

  int depth() {
    return outer.size();
  }

  int repeats() {
    return repeats;
  }

  /** The digest of the whole text. */
  String finish() {
    while (!outer.isEmpty()) {
      close();
    }
    return HexFormat.of().toHexDigits(bracket.digest());
  }

  private boolean isKeywordValue(String word) {
    return KEYWORD_VALUES.contains(word) && !last.equals("is") && !last.equals("not");
  }

  private boolean opensOrCloses(String word) {
    boolean isCase = word.equals("case") && !last.equals("as");
    if (isCase || word.equals("(") || word.equals("[")) {
      boolean list = last.equals(word.equals("(") ? "in" : "array");
      outer.push(bracket);
      bracket =
          new Bracket(isCase ? Separator.WHEN : list ? Separator.COMMAS : Separator.NONE, isCase);
      return true;
    }
    boolean closes = word.equals(")") || word.equals("]") || (bracket.isCase && word.equals("end"));
    if (closes && !outer.isEmpty()) {
      close();
      return true;
    }
    return false;
  }

  private void close() {
    long digest = bracket.digest();
    bracket = outer.pop();
    bracket.lists[AND].add(digest, true);
  }

  private boolean separates(String word) {
    if (word.equals("all") && last.equals("union")) {
      bracket.lists[UNION].separator = hash(word);
      return true;
    }
    int level =
        switch (word) {
          case "when" -> bracket.separator == Separator.WHEN ? COMMA : WHOLE;
          case "union" -> UNION;
          case "or" -> OR;
          case "and" -> bracket.inBetween ? WHOLE : AND;
          default -> WHOLE;
        };
    bracket.inBetween = word.equals("between") || (bracket.inBetween && !word.equals("and"));
    if (level != WHOLE) {
      separate(level, word);
    }
    return level != WHOLE;
  }

  private void separate(int level, String word) {
    bracket.endList(level + 1);
    bracket.lists[level].endMember();
    bracket.lists[level].separator = hash(word);
  }

  /** A keyword that ends lists is a part of the member that holds them. */
  private void add(String word) {
    int level = AND;
    if (word.equals("select") || word.equals("values") || word.equals("with")) {
      level = startQuery(word);
    } else if (AFTER_UNION.contains(word)) {
      level = WHOLE;
    } else if (word.equals("else") && bracket.isCase) {
      level = UNION;
    } else if (CLAUSES.contains(word)) {
      level = COMMA;
    }
    bracket.endList(level + 1);
    bracket.lists[level].add(hash(word), false);
  }

  private int startQuery(String word) {
    if (word.equals("with") && !last.equals("(")) {
      return AND;
    }
    // What precedes the first arm of a UNION, such as INSERT INTO, is no part of that arm.
    if (!bracket.lists[UNION].hasMembers()) {
      bracket.endList(UNION);
    }
    bracket.separator = word.equals("values") ? Separator.ROWS : Separator.NONE;
    return UNION;
  }

  private static long hash(String word) {
    long hash = BRACKETS + 1;
    for (int i = 0; i < word.length(); i++) {
      hash = mix(hash, word.charAt(i));
    }
    return hash;
  }

  /** With the constants of SplitMix64. The history holds these digests, so they must not change. */
  private static long mix(long first, long second) {
    long mixed = first * 0x9e3779b97f4a7c15L + second;
    mixed = (mixed ^ (mixed >>> 30)) * 0xbf58476d1ce4e5b9L;
    return mixed ^ (mixed >>> 27);
  }

  /** The lists that are open within one pair of brackets, or between CASE and END. */
  private final class Bracket {
    final Members[] lists = new Members[AND + 1];
    final boolean isCase;
    Separator separator;
    boolean inBetween;

    Bracket(Separator separator, boolean isCase) {
      this.separator = separator;
      this.isCase = isCase;
      for (int level = WHOLE; level <= AND; level++) {
        lists[level] = new Members(MOST_MEMBERS[level]);
      }
    }

    /** Ends the list of this level, and those within it. */
    void endList(int level) {
      for (int inner = AND; inner >= level; inner--) {
        Members list = lists[inner];
        if (list.hasMembers() || list.parts > 0) {
          lists[inner - 1].add(list.end(), false);
        }
      }
    }

    long digest() {
      endList(UNION);
      return lists[WHOLE].end();
    }
  }

  /** One list. That of a single member has that member's digest. */
  private final class Members {
    final int most;
    long separator;
    int parts;
    private long member;
    private boolean memberIsBracket;
    private long digest;
    private long previous;
    private int count;
    private int listStart;
    private int memberStart;
    private @Nullable Set<Long> forms;

    Members(int most) {
      this.most = most;
    }

    boolean hasMembers() {
      return count > 0;
    }

    /** Brackets around a whole member do not count, so ((a OR a) OR a) is a chain too. */
    void add(long part, boolean isBracket) {
      member =
          parts == 0
              ? part
              : mix(
                  memberIsBracket ? mix(member, BRACKETS) : member,
                  isBracket ? mix(part, BRACKETS) : part);
      memberIsBracket = parts++ == 0 && isBracket;
    }

    void endMember() {
      if (count == 0) {
        digest = member;
        listStart = text.length();
      } else if (member != previous && isNew()) {
        digest = mix(mix(digest, separator), member);
      } else {
        repeats++;
        if (count >= most || memberStart - listStart > MOST_CHARACTERS) {
          text.setLength(memberStart);
        }
      }
      count++;
      previous = member;
      member = 0;
      parts = 0;
      memberStart = text.length();
    }

    private boolean isNew() {
      if (forms == null) {
        forms = new HashSet<>(Set.of(previous));
      }
      return forms.add(member);
    }

    long end() {
      endMember();
      count = 0;
      forms = null;
      return digest;
    }
  }
}
