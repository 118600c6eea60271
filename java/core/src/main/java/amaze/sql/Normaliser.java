package amaze.sql;

import amaze.sql.Token.Kind;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes one {@link NormalisedText}, token by token. Every literal becomes a parameter, except those
 * that are no values: a column's position, a type's modifier, and the unit or language of a call.
 */
final class Normaliser {
  /** The server's parser accepts no more. */
  private static final int DEEPEST = 10_000;

  /** How PostgreSQL 18 marks a list that it has shortened. */
  private static final String SQUASHED = " /*, ... */";

  private static final Set<String> TAKE_MODIFIERS =
      words(
          "numeric decimal dec char character nchar bpchar varchar varying bit varbit float time"
              + " timetz timestamp timestamptz interval second vector current_time"
              + " current_timestamp localtime localtimestamp");
  private static final Set<String> TAKE_UNIT = words("date_trunc date_part extract to_tsvector");
  private static final Set<String> BEFORE_POSITION = words("by , ( distinct all rollup cube sets");
  private static final Set<String> AFTER_POSITIONS =
      words(
          "select having window limit offset fetch for union intersect except returning rows range groups ;");
  private static final Set<String> BEFORE_OPERAND =
      words(
          "( [ , : select where having on by and or not between when then else limit offset from for");
  private static final Set<String> JSON_OPERATORS = words("-> ->> #> #>>");
  private static final Pattern POSITION = Pattern.compile("\\d{1,4}");
  private static final Pattern MODIFIER = Pattern.compile("\\d{1,8}");
  private static final Pattern UNIT = Pattern.compile("'[A-Za-z_.]{1,40}'");

  /** pg_stat_statements puts no space between a keyword and a parameter. */
  private static final Pattern ENDS_IN_PARAMETER = Pattern.compile("\\$(\\d{1,9})$");

  /** What the tokens directly inside a bracket are. */
  private enum BracketContent {
    EXPRESSION,
    /** The list of GROUP BY, ORDER BY or DISTINCT ON. */
    POSITIONS,
    MODIFIERS,
    CAST
  }

  private final String recorded;
  private final boolean keepJsonKeys;
  private final Lexer lexer;
  private final StringBuilder text = new StringBuilder();
  private final RepeatedMembers lists = new RepeatedMembers(text);
  private final Deque<BracketContent> outer = new ArrayDeque<>();
  private BracketContent place = BracketContent.EXPRESSION;
  private boolean inTypeName;
  private Token previous = Token.END;
  private String last = "";
  private String beforeLast = "";
  private boolean afterNewParameter;
  private int lastParameter = -1;
  private int literals;
  private boolean escapes;
  private final BitSet structural = new BitSet();

  Normaliser(String recorded, boolean keepJsonKeys) {
    this.recorded = recorded;
    this.keepJsonKeys = keepJsonKeys;
    this.lexer = new Lexer(recorded);
  }

  NormalisedText run() {
    int copied = 0;
    Token next = lexer.next();
    while (next.kind() != Kind.END) {
      Token token = next;
      String space = space(copied, lexer.start());
      copied = lexer.end();
      next = lexer.next();
      if (next.kind() == Kind.NUMBER && token.is("-", "+") && startsOperand()) {
        token = next;
        copied = lexer.end();
        next = lexer.next();
      }
      // The escape character of U&'...' goes with its string.
      if (token.kind() == Kind.STRING && next.is("uescape")) {
        lexer.next();
        copied = lexer.end();
        next = lexer.next();
        escapes = true;
      }
      Optional<String> fault = fault(token, copied);
      if (fault.isPresent()) {
        return NormalisedText.incomplete(text, fault.get());
      }
      append(space, token, next);
    }
    String shape = lists.finish();
    return text.length() > NormalisedText.LONGEST
        ? NormalisedText.incomplete(text, tooLong())
        : new NormalisedText(text.toString(), shape, lists.repeats());
  }

  /** After the run, by the literal's place among them all. That is unknown once one was skipped. */
  boolean isStructure(int literal) {
    return !escapes && structural.get(literal);
  }

  private Optional<String> fault(Token token, int end) {
    if (token.kind() == Kind.UNCLOSED || token.kind() == Kind.META_COMMAND) {
      return Optional.of("its text is cut short, or is not SQL");
    }
    // With standard_conforming_strings off the string goes on to a later quote, and its rest would
    // be kept as SQL.
    if (token.kind() == Kind.STRING
        && "'nN".indexOf(token.text().charAt(0)) >= 0
        && token.text().contains("\\'")
        && recorded.indexOf('\'', end) >= 0
        && !(last.equals("escape") && token.text().equals("'\\'"))) {
      return Optional.of("the end of a string in it depends on standard_conforming_strings");
    }
    if (lists.depth() > DEEPEST) {
      return Optional.of("it is nested too deeply");
    }
    return text.length() > NormalisedText.LONGEST ? Optional.of(tooLong()) : Optional.empty();
  }

  private static String tooLong() {
    return "it is longer than " + NormalisedText.LONGEST + " characters";
  }

  /** White space stays, so that a text without literals and comments is as the server has it. */
  private String space(int from, int to) {
    if (text.isEmpty() || from == to) {
      return "";
    }
    String space = recorded.substring(from, to);
    return space.isBlank() || space.stripTrailing().equals(SQUASHED) ? space : " ";
  }

  private void append(String space, Token token, Token next) {
    boolean normalised = token.isLiteral() && !isStructure(token, next);
    if (token.isLiteral()) {
      structural.set(literals++, !normalised);
    }
    String word = word(token);
    lists.accept(word, normalised || token.isParameter());
    boolean glued = normalised ? previous.isName() : afterNewParameter && token.isName();
    text.append(space.isEmpty() && glued ? " " : space);
    text.append(normalised ? "$" + newParameter() : token.text());
    if (token.isParameter() || word.equals(",")) {
      inTypeName = false;
    } else {
      follow(token, word);
    }
    afterNewParameter = normalised;
    previous = token;
    beforeLast = last;
    last = word;
  }

  /** A name after a dot is never a keyword. */
  private String word(Token token) {
    if (token.kind() != Kind.WORD) {
      return token.text();
    }
    return last.equals(".") ? "." + token.name() : token.name();
  }

  private boolean isStructure(Token literal, Token next) {
    if (keepJsonKeys && JSON_OPERATORS.contains(last)) {
      return true;
    }
    if (literal.kind() == Kind.STRING) {
      return (last.equals("uescape") && literal.value().length() == 1)
          || (last.equals("(")
              && TAKE_UNIT.contains(beforeLast)
              && (next.is(",", "from") || (next.is("::") && isCastToUnit()))
              && UNIT.matcher(literal.text()).matches());
    }
    if (place == BracketContent.MODIFIERS) {
      return MODIFIER.matcher(literal.text()).matches();
    }
    return place == BracketContent.POSITIONS
        && BEFORE_POSITION.contains(last)
        && next.kind() != Kind.OPERATOR
        && !next.is("::", "in", "not", "between", "is")
        && POSITION.matcher(literal.text()).matches();
  }

  /** The one argument of to_tsvector('word'::text) is a value. */
  private boolean isCastToUnit() {
    return !beforeLast.equals("to_tsvector") || recorded.startsWith("regconfig", lexer.end());
  }

  private void follow(Token token, String word) {
    boolean wasInTypeName = inTypeName;
    boolean startsType = word.equals("::") || (word.equals("as") && place == BracketContent.CAST);
    inTypeName =
        startsType || (inTypeName && (word.equals(".") || (token.isName() && isBeforeTypeName())));
    if (word.equals("(") || word.equals("[")) {
      outer.push(place);
      place = wasInTypeName || takesModifiers(word) ? BracketContent.MODIFIERS : inside(word);
    } else if (word.equals(")") || word.equals("]")) {
      place = outer.isEmpty() ? BracketContent.EXPRESSION : outer.pop();
    } else if (word.equals("by") && (last.equals("group") || last.equals("order"))) {
      place = BracketContent.POSITIONS;
    } else if (place == BracketContent.POSITIONS && AFTER_POSITIONS.contains(word)) {
      place = BracketContent.EXPRESSION;
    }
  }

  private boolean isBeforeTypeName() {
    return last.equals("::") || last.equals(".") || last.equals("as");
  }

  private boolean takesModifiers(String bracket) {
    return bracket.equals("(") && TAKE_MODIFIERS.contains(last);
  }

  private BracketContent inside(String bracket) {
    if (last.equals("cast")) {
      return BracketContent.CAST;
    }
    boolean positions =
        (last.equals("on") && beforeLast.equals("distinct"))
            || (place == BracketContent.POSITIONS && BEFORE_POSITION.contains(last));
    return positions && bracket.equals("(") ? BracketContent.POSITIONS : BracketContent.EXPRESSION;
  }

  private boolean startsOperand() {
    return previous.kind() == Kind.OPERATOR || BEFORE_OPERAND.contains(last);
  }

  private int newParameter() {
    if (lastParameter < 0) {
      lastParameter = 0;
      Lexer all = new Lexer(recorded);
      for (Token token = all.next(); token.kind() != Kind.END; token = all.next()) {
        if (token.isParameter() || (token.kind() == Kind.WORD && token.text().contains("$"))) {
          Matcher number = ENDS_IN_PARAMETER.matcher(token.text());
          lastParameter =
              Math.max(lastParameter, number.find() ? Integer.parseInt(number.group(1)) : 0);
        }
      }
    }
    return ++lastParameter;
  }

  static Set<String> words(String list) {
    return Set.of(list.split(" "));
  }
}
