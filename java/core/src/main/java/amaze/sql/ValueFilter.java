package amaze.sql;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a caller may read who must get no value of a table: names, figures, and the literals that it
 * has written itself. Any other literal becomes a question mark.
 */
public final class ValueFilter {
  /** Their values are amaze's own choice. */
  private static final String[] SETTINGS = {"fillfactor", "pages_per_range", "work_mem"};

  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_$]+");

  /** Those of the server's messages about a missing, ambiguous or forbidden object. */
  private static final Set<String> MESSAGE_WORDS =
      Set.of(
          ("aggregate ambiguous an appear at be by clause column denied does end entry error exist"
                  + " for from function group in input is missing must near not of operator or"
                  + " permission reference relation schema syntax table the type unique used view"
                  + " bigint boolean character date integer json jsonb numeric text timestamp time"
                  + " unknown uuid varying with without zone invalid")
              .split(" "));

  /** In a sentence: a string, a number, what opens or closes an expression, or a word. */
  private static final Pattern PIECE =
      Pattern.compile(
          "(?<string>(?<![\\p{L}\\p{N}])[EeBbXx]?'(?:[^']++|'')*+(?<closed>')?)"
              + "|(?<operator>(?:[=<>*/%+|~]|\\s-) \\(*-?)?(?<number>\\d[\\d.]*(?<!\\.)(?:e[+-]?\\d+)?)"
              + "|(?<call>[\\p{L}_$][\\p{L}\\p{N}_$]*+[(\\[]?)|[(\\[)\\]]");

  private static final Pattern LAST_CLOSING_QUOTE = Pattern.compile("(?s).*'(?!\\p{L})");

  private final Set<String> literals = new HashSet<>();
  private final Set<String> words = new HashSet<>(MESSAGE_WORDS);

  /** For a caller who has written this SQL. */
  public ValueFilter(Collection<String> written) {
    for (String sql : written) {
      literalsOf(sql).forEach(literals::add);
      wordsOf(sql).forEach(words::add);
    }
  }

  /** Whether {@link #sql} would change it. */
  public boolean hasValue(String sql) {
    return !values(Tokens.of(sql)).isEmpty();
  }

  /** Without values and comments. What needs no change keeps its layout. */
  public String sql(String sql) {
    Tokens tokens = Tokens.of(sql);
    Set<Integer> values = values(tokens);
    if (values.isEmpty() && !sql.contains("--") && !sql.contains("/*")) {
      return sql;
    }
    List<Token> all = tokens.list();
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < all.size(); i++) {
      text.append(all.get(i).spaced() && i > 0 ? " " : "")
          .append(values.contains(i) ? "?" : all.get(i).text());
    }
    return text.toString();
  }

  /** The same for one statement or comment a line. */
  public String script(String script) {
    return script
        .lines()
        .map(line -> line.startsWith("--") ? sentence(line) : sql(line))
        .collect(joining("\n"));
  }

  /**
   * For amaze's own words, with pieces of SQL among them. A number counts as a value after an
   * operator or among a function's arguments, and is otherwise a figure.
   */
  public String sentence(String text) {
    StringBuilder shown = new StringBuilder();
    Matcher piece = PIECE.matcher(text);
    int end = 0;
    int depth = 0;
    while (piece.find(end)) {
      shown.append(text, end, piece.start());
      end = piece.end();
      String found = piece.group();
      if (piece.group("string") != null && !literals.contains(found)) {
        // A quote in a name, or a text that was cut, could make a value look like the words between
        // two.
        Matcher last = LAST_CLOSING_QUOTE.matcher(text);
        boolean isWhole =
            text.substring(end)
                        .replaceAll("(?<=\\p{L})'s\\b", "")
                        .chars()
                        .filter(sign -> sign == '\'')
                        .count()
                    % 2
                == 0;
        end =
            piece.group("closed") != null && isWhole && last.lookingAt()
                ? Math.max(end, last.end())
                : text.length();
        found = "?";
      } else if (piece.group("number") != null) {
        String operator = piece.group("operator") == null ? "" : piece.group("operator");
        if (!literals.contains(piece.group("number"))
            && (depth > 0 || !operator.isEmpty())
            && !shown.toString().matches("(?s).*(octet_length\\(.*\\)|work_mem|fillfactor) <?")) {
          found = operator + "?";
        }
        depth += depth > 0 ? (int) operator.chars().filter(sign -> sign == '(').count() : 0;
      } else if (piece.group("string") == null) {
        boolean opens = found.endsWith("(") || found.endsWith("[");
        depth += opens && (depth > 0 || found.length() > 1) ? 1 : 0;
        depth -= depth > 0 && (found.equals(")") || found.equals("]")) ? 1 : 0;
      }
      shown.append(found);
    }
    return shown.append(text, end, text.length()).toString();
  }

  /**
   * Whether a message of the server may be shown. A value can stand anywhere in one, quoted or not,
   * so each of its words must be a common one, the caller's own, or a name in the failed SQL.
   */
  public boolean allows(String message, String failed) {
    Set<String> names =
        Tokens.of(failed).list().stream()
            .filter(token -> token.isName() || token.isParameter())
            .flatMap(token -> wordsOf(token.text()))
            .collect(toSet());
    return wordsOf(message).allMatch(word -> words.contains(word) || names.contains(word));
  }

  /** Their places. The literals that a normalised text keeps, such as a type's length, are none. */
  private Set<Integer> values(Tokens tokens) {
    Set<Integer> values = new HashSet<>();
    Set<String> structural = Set.of();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if ((token.isLiteral() || token.kind() == Token.Kind.UNCLOSED)
          && !literals.contains(token.text())
          && !(tokens.get(i - 2).is(SETTINGS) && tokens.get(i - 1).is("=", "to"))) {
        if (structural.isEmpty()) {
          structural =
              Stream.concat(Stream.of(""), literalsOf(NormalisedText.of(tokens.text()).text()))
                  .collect(toSet());
        }
        if (!structural.contains(token.text())) {
          values.add(i);
        }
      }
    }
    return values;
  }

  private static Stream<String> literalsOf(String sql) {
    return Tokens.of(sql).list().stream().filter(Token::isLiteral).map(Token::text);
  }

  private static Stream<String> wordsOf(String text) {
    return WORD.matcher(text.toLowerCase(Locale.ROOT)).results().map(MatchResult::group);
  }
}
