package amaze.lab.trap;

import static java.util.stream.Collectors.joining;

import amaze.drift.perturb.Constraint;
import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Checks a perturbed statement against its original from the two texts alone, so that it shares no
 * code but the lexer with what it checks.
 */
final class PerturbationValidator {
  private static final Set<String> SHARED_WORDS =
      Set.of(
          "and", "or", "where", "=", "<>", "<", "<=", ">", ">=", "count", "sum", "avg", "min",
          "max");
  private static final String CONSTANT = "constant ";

  private PerturbationValidator() {}

  /** What is wrong with it, if anything. */
  static Optional<String> fault(
      String original, String perturbed, Constraint constraint, int epsilon, Set<String> columns) {
    List<String> before = words(original);
    List<String> after = words(perturbed);
    if (distance(before, after) > epsilon) {
      return Optional.of("it has " + distance(before, after) + " edits");
    }
    if (!joins(before, columns).equals(joins(after, columns))) {
      return Optional.of("its joins differ");
    }
    Predicate<String> free =
        word ->
            word.startsWith(CONSTANT)
                || (constraint != Constraint.VALUE_ONLY && columns.contains(word))
                || (constraint == Constraint.SHARED_TABLE && SHARED_WORDS.contains(word));
    if (!before.stream()
        .filter(free.negate())
        .toList()
        .equals(after.stream().filter(free.negate()).toList())) {
      return Optional.of("a fixed token differs");
    }
    if (constraint != Constraint.SHARED_TABLE && before.size() != after.size()) {
      return Optional.of("its length differs");
    }
    return after.stream()
        .filter(
            word ->
                constraint == Constraint.COLUMN_CONSISTENT
                    && columns.contains(word)
                    && !before.contains(word))
        .findFirst()
        .map(word -> word + " is new");
  }

  /**
   * Without punctuation and qualifiers, and with each constant as one word, however it is spelled.
   */
  private static List<String> words(String sql) {
    List<Token> tokens =
        Tokens.of(sql).list().stream().filter(token -> !token.is("(", ")")).toList();
    List<String> words = new ArrayList<>();
    int i = 0;
    while (i < tokens.size()) {
      int end = i;
      while (end < tokens.size() && isInConstant(tokens, end)) {
        end++;
      }
      List<Token> run = tokens.subList(i, end);
      if (run.stream().anyMatch(Token::isLiteral)) {
        words.add(CONSTANT + run.stream().map(Token::text).collect(joining()));
        i = end;
      } else if (i + 1 < tokens.size() && tokens.get(i + 1).is(".")) {
        i += 2;
      } else {
        words.add(tokens.get(i++).name());
      }
    }
    words.removeIf(","::equals);
    return words;
  }

  private static boolean isInConstant(List<Token> tokens, int place) {
    Token token = tokens.get(place);
    return token.isLiteral()
        || token.is(
            "date", "decimal", "interval", "cast", "year", "month", "day", "+", "-", "*", "/")
        || (token.is("as") && place + 1 < tokens.size() && tokens.get(place + 1).is("date"));
  }

  /** Each comparison of two columns, with the conjunctions on either side if one is an OR. */
  private static List<String> joins(List<String> words, Set<String> columns) {
    return IntStream.range(1, words.size() - 2)
        .filter(
            i ->
                columns.contains(words.get(i))
                    && words.get(i + 1).matches("[<>=]+")
                    && columns.contains(words.get(i + 2)))
        .mapToObj(
            i ->
                String.join(" ", words.subList(i, i + 3))
                    + words.subList(i - 1, Math.min(words.size(), i + 4)).contains("or"))
        .toList();
  }

  private static int distance(List<String> from, List<String> to) {
    int[] row = IntStream.rangeClosed(0, to.size()).toArray();
    for (String word : from) {
      int diagonal = row[0]++;
      for (int i = 1; i <= to.size(); i++) {
        int best =
            Math.min(
                Math.min(row[i], row[i - 1]) + 1, diagonal + (word.equals(to.get(i - 1)) ? 0 : 1));
        diagonal = row[i];
        row[i] = best;
      }
    }
    return row[to.size()];
  }
}
