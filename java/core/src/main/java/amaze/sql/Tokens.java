package amaze.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable range of a text's tokens, which knows the brackets that belong together. CASE and
 * END count as brackets. Two ranges are equal if they are the same place in the same text.
 */
public final class Tokens {
  private final List<Token> all;
  private final int[] partners;
  private final int from;
  private final int to;

  // A tree is immutable, so a race between threads only repeats the work.
  private @Nullable Expression expression;

  private Tokens(List<Token> all, int[] partners, int from, int to) {
    this.all = all;
    this.partners = partners;
    this.from = from;
    this.to = to;
  }

  public static Tokens of(String sql) {
    List<Token> tokens = new ArrayList<>();
    Lexer lexer = new Lexer(sql);
    for (Token token = lexer.next(); token.kind() != Token.Kind.END; token = lexer.next()) {
      tokens.add(token);
    }
    return of(tokens);
  }

  public static Tokens of(List<Token> tokens) {
    int[] partners = new int[tokens.size()];
    Deque<Integer> open = new ArrayDeque<>();
    for (int i = 0; i < partners.length; i++) {
      partners[i] = i;
      Token token = tokens.get(i);
      boolean keyword = token.is("case", "end") && (i == 0 || !tokens.get(i - 1).is(".", "as"));
      while (token.is(")", "]") && !open.isEmpty() && tokens.get(open.element()).is("case")) {
        open.pop();
      }
      if (token.is("(", "[") || (keyword && token.is("case"))) {
        open.push(i);
      } else if (!open.isEmpty()
          && (token.is(")", "]") || (keyword && tokens.get(open.element()).is("case")))) {
        partners[i] = open.pop();
        partners[partners[i]] = i;
      }
    }
    return new Tokens(List.copyOf(tokens), partners, 0, partners.length);
  }

  public int size() {
    return to - from;
  }

  /** Where it starts among the tokens of the whole text. An empty range lies between two. */
  public int start() {
    return from;
  }

  public int end() {
    return to;
  }

  /** It is parsed on first use, and only once. */
  public Expression expression() {
    Expression parsed = expression;
    if (parsed == null) {
      parsed = new ExpressionParser(this, 0).parse();
      expression = parsed;
    }
    return parsed;
  }

  public Token get(int index) {
    return index < 0 || index >= size() ? Token.END : all.get(from + index);
  }

  public List<Token> list() {
    return all.subList(from, to);
  }

  /** All names and keywords, as the server would look them up. */
  public Set<String> names() {
    return list().stream().filter(Token::isName).map(Token::name).collect(Collectors.toSet());
  }

  public Tokens slice(int start, int end) {
    int last = Math.max(0, Math.min(end, size()));
    return new Tokens(all, partners, from + Math.max(0, Math.min(start, last)), from + last);
  }

  public Tokens from(int start) {
    return slice(start, size());
  }

  /** From its start to the end of a later range of the same text. */
  public Tokens through(Tokens last) {
    return new Tokens(all, partners, from, last.to);
  }

  /** What stands between it and a later range of the same text. */
  public Tokens gapTo(Tokens next) {
    return new Tokens(all, partners, to, next.from);
  }

  /** The bracket that matches this one. Any other token is its own partner. */
  public int partner(int index) {
    int partner = index < 0 || index >= size() ? index : partners[from + index] - from;
    return partner < 0 || partner >= size() ? index : partner;
  }

  /** The index after this token or, where it opens a bracket, after the closing one. */
  public int after(int index) {
    return Math.max(index, partner(index)) + 1;
  }

  /** What the bracket at this index encloses. */
  public Tokens inside(int open) {
    return slice(open + 1, partner(open));
  }

  public boolean isBracketed() {
    return size() > 1 && get(0).is("(") && after(0) == size();
  }

  /** Without brackets that enclose the whole. */
  public Tokens unwrapped() {
    Tokens inner = this;
    while (inner.isBracketed()) {
      inner = inner.inside(0);
    }
    return inner;
  }

  /** The first match outside any bracket, or the size where there is none. */
  public int find(Predicate<Token> wanted) {
    int index = 0;
    while (index < size() && !wanted.test(get(index))) {
      index = after(index);
    }
    return index;
  }

  public int find(String... choices) {
    return find(token -> token.is(choices));
  }

  /** The matches outside any bracket. A word after a dot or AS is a name, and never matches. */
  public List<Integer> positions(IntPredicate matches) {
    List<Integer> found = new ArrayList<>();
    for (int i = 0; i < size(); i = after(i)) {
      if (matches.test(i) && !(get(i).isName() && get(i - 1).is(".", "as"))) {
        found.add(i);
      }
    }
    return found;
  }

  /** The parts between the tokens at these positions. */
  public List<Tokens> splitAt(List<Integer> positions) {
    List<Tokens> parts = new ArrayList<>();
    int start = 0;
    for (int position : positions) {
      parts.add(slice(start, position));
      start = position + 1;
    }
    parts.add(from(start));
    return parts;
  }

  /** The parts between separators that stand outside any bracket. */
  public List<Tokens> split(String... separators) {
    return splitAt(positions(i -> get(i).is(separators)));
  }

  /** Whether these keywords or signs stand in a row from this index. */
  public boolean reads(int index, String... words) {
    return IntStream.range(0, words.length).allMatch(i -> get(index + i).is(words[i]));
  }

  /** The index after a name with any number of dotted parts. */
  public int afterName(int index) {
    int end = index + 1;
    while (get(end).is(".") && get(end + 1).isName()) {
      end += 2;
    }
    return end;
  }

  /** The index after a type, such as {@code timestamp(3) with time zone[]}. */
  public int afterType(int index) {
    int end = afterName(index);
    while (get(end).is("precision", "varying", "(", "[")
        || (reads(end + 1, "time", "zone") && get(end).is("with", "without"))) {
      end = get(end).is("with", "without") ? end + 3 : after(end);
    }
    return end;
  }

  /** How many brackets are open at most. */
  public int depth() {
    int open = 0;
    int most = 0;
    for (Token token : list()) {
      open = Math.max(0, open + (token.is("(", "[") ? 1 : token.is(")", "]") ? -1 : 0));
      most = Math.max(most, open);
    }
    return most;
  }

  /** The numbers of the parameters, each once, in order of appearance. */
  public List<Integer> parameters() {
    return list().stream()
        .filter(Token::isParameter)
        .map(Token::parameterNumber)
        .distinct()
        .toList();
  }

  /** The highest number of a parameter, or 0. */
  public int lastParameter() {
    return parameters().stream().reduce(0, Math::max);
  }

  /** With parameters that count from 1 in order of appearance, with no gaps. */
  public Tokens renumbered() {
    Map<Integer, Integer> numbers = new HashMap<>();
    parameters().forEach(old -> numbers.put(old, numbers.size() + 1));
    return of(
        list().stream()
            .map(
                token ->
                    token.isParameter()
                        ? new Token(
                            token.kind(),
                            "$" + numbers.get(token.parameterNumber()),
                            token.spaced())
                        : token)
            .toList());
  }

  /** The names that any WITH in it defines. */
  public Set<String> cteNames() {
    Set<String> names = new HashSet<>();
    for (int i = 0; i < size(); i++) {
      if (get(i).isName() && get(i - 1).is("with", "recursive", ",")) {
        int as = get(i + 1).is("(") ? after(i + 1) : i + 1;
        if (get(as).is("as") && get(as + 1).is("(", "materialized", "not")) {
          names.add(get(i).name());
        }
      }
    }
    return names;
  }

  /** The tokens as SQL on one line, without comments. */
  public String text() {
    return text(Token::text);
  }

  public String text(Function<Token, String> spelling) {
    StringBuilder text = new StringBuilder();
    for (Token token : list()) {
      text.append(token.spaced() && !text.isEmpty() ? " " : "").append(spelling.apply(token));
    }
    return text.toString();
  }

  /** Its text with another schema before each of the names that have this one. */
  public String moved(String from, String to) {
    List<Token> moved = new ArrayList<>(list());
    for (int i = 0; i < moved.size(); i++) {
      Token token = moved.get(i);
      if (token.isName() && token.name().equals(from) && get(i + 1).is(".")) {
        moved.set(i, new Token(Token.Kind.QUOTED_NAME, Quoting.name(to), token.spaced()));
      }
    }
    return of(moved).text();
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return other instanceof Tokens that && all == that.all && from == that.from && to == that.to;
  }

  @Override
  public int hashCode() {
    return 31 * from + to;
  }

  @Override
  public String toString() {
    return text();
  }
}
