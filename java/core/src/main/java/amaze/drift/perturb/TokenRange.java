package amaze.drift.perturb;

import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Some tokens of a statement, which know their place in it. An empty span lies between two. */
record TokenRange(Tokens statement, int from, int to) {
  int size() {
    return to - from;
  }

  Tokens tokens() {
    return statement.slice(from, to);
  }

  Token get(int index) {
    return index < 0 || index >= size() ? Token.END : statement.get(from + index);
  }

  TokenRange slice(int start, int end) {
    int last = Math.max(0, Math.min(end, size()));
    return new TokenRange(statement, from + Math.min(start, last), from + last);
  }

  TokenRange rest(int start) {
    return slice(start, size());
  }

  TokenRange end() {
    return rest(size());
  }

  TokenRange through(TokenRange last) {
    return new TokenRange(statement, from, last.to);
  }

  boolean isBracketed() {
    return size() > 1 && get(0).is("(") && tokens().after(0) == size();
  }

  TokenRange inside() {
    return slice(1, size() - 1);
  }

  /** The places, outside any bracket or CASE, at which a test holds. */
  List<Integer> where(IntPredicate test) {
    Tokens tokens = tokens();
    List<Integer> places = new ArrayList<>();
    int cases = 0;
    for (int i = 0; i < size(); i = tokens.after(i)) {
      if (get(i - 1).is(".", "as")) {
        continue;
      }
      cases += get(i).is("case") ? 1 : get(i).is("end") ? -1 : 0;
      if (cases <= 0 && test.test(i)) {
        places.add(i);
      }
    }
    return places;
  }

  /** The parts between the tokens at these places. */
  List<TokenRange> between(List<Integer> places) {
    List<TokenRange> parts = new ArrayList<>();
    int start = 0;
    for (int place : places) {
      parts.add(slice(start, place));
      start = place + 1;
    }
    parts.add(rest(start));
    return parts;
  }

  List<TokenRange> split(String... separators) {
    return between(where(i -> get(i).is(separators)));
  }
}
