package amaze.sql;

import amaze.sql.Token.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * PostgreSQL's lexical rules, with standard_conforming_strings on. It accepts any text: what is
 * wrong with a statement is for the server to say.
 */
public final class Lexer {
  private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`?";
  private static final int PARAMETER_DIGITS = 9;
  private static final Pattern NUMBER =
      Pattern.compile(
          "0[xXoObB][0-9a-fA-F_]+|(?:\\d[\\d_]*\\.?[\\d_]*|\\.\\d[\\d_]*)(?:[eE][-+]?\\d+)?");
  private static final Pattern DOLLAR_QUOTE =
      Pattern.compile("\\$(?:[A-Za-z_\\P{ASCII}][\\w\\P{ASCII}]*)?\\$");

  private final String text;
  private int position;
  private int start;

  public Lexer(String text) {
    this.text = text;
  }

  /** The next token, or {@link Token#END}. Comments count as white space. */
  public Token next() {
    int before = position;
    boolean closed = skipSpace();
    if (closed) {
      start = position;
      if (position == text.length()) {
        return Token.END;
      }
    }
    Kind kind = closed ? scan() : Kind.UNCLOSED;
    return new Token(kind, text.substring(start, position), start > before);
  }

  /** Where the last token began. */
  public int start() {
    return start;
  }

  /** Where the last token ended. */
  public int end() {
    return position;
  }

  /** Goes on from a later place, past text that is no SQL. */
  public void skipTo(int later) {
    position = later;
  }

  private boolean skipSpace() {
    while (position < text.length()) {
      if (isSpace(at(position))) {
        position++;
      } else if (at(position) != '-' && at(position) != '/') {
        break;
      } else if (text.startsWith("--", position)) {
        position = endOfLine(position);
      } else if (!text.startsWith("/*", position)) {
        break;
      } else if (!skipBlockComment()) {
        return false;
      }
    }
    return true;
  }

  private boolean skipBlockComment() {
    start = position;
    int depth = 0;
    while (position < text.length()) {
      int change = text.startsWith("/*", position) ? 1 : text.startsWith("*/", position) ? -1 : 0;
      depth += change;
      position += change == 0 ? 1 : 2;
      if (depth == 0) {
        return true;
      }
    }
    return false;
  }

  private Kind scan() {
    char first = at(position);
    if (first == ',' || first == '(' || first == ')') {
      position++;
      return Kind.PUNCTUATION;
    }
    if (first == '$' && isDigit(at(position + 1))) {
      do {
        position++;
      } while (isDigit(at(position)) && position - start <= PARAMETER_DIGITS);
      return Kind.PARAMETER;
    }
    boolean unicode = (first == 'u' || first == 'U') && at(position + 1) == '&';
    int quote = position + (unicode ? 2 : "eEbBxXnN".indexOf(first) >= 0 ? 1 : 0);
    if (at(quote) == '\'') {
      position = quote;
      return quoted('\'', first == 'e' || first == 'E') ? Kind.STRING : Kind.UNCLOSED;
    }
    if (at(quote) == '"' && (unicode || quote == position)) {
      position = quote;
      return quoted('"', false) ? Kind.QUOTED_NAME : Kind.UNCLOSED;
    }
    if (startsName(first)) {
      while (startsName(at(position)) || isDigit(at(position)) || at(position) == '$') {
        position++;
      }
      return Kind.WORD;
    }
    if ((isDigit(first) || first == '.') && take(NUMBER)) {
      return Kind.NUMBER;
    }
    if (first == '$' && take(DOLLAR_QUOTE)) {
      String tag = text.substring(start, position);
      int close = text.indexOf(tag, position);
      position = close < 0 ? text.length() : close + tag.length();
      return close < 0 ? Kind.UNCLOSED : Kind.STRING;
    }
    if (first == '\\') {
      position = endOfLine(position);
      return Kind.META_COMMAND;
    }
    if (OPERATOR_CHARACTERS.indexOf(first) >= 0) {
      operator();
      return Kind.OPERATOR;
    }
    position += text.startsWith("::", position) ? 2 : 1;
    return Kind.PUNCTUATION;
  }

  private boolean quoted(char quote, boolean backslashes) {
    position++;
    while (position < text.length()) {
      char next = at(position++);
      if (next == '\\' && backslashes) {
        position = Math.min(position + 1, text.length());
      } else if (next == quote) {
        int again = at(position) == quote ? position : quote == '\'' ? continuation() : -1;
        if (again < 0) {
          return true;
        }
        position = again + 1;
      }
    }
    return false;
  }

  /** A string goes on, with the same escapes, at a quote that only a line break precedes. */
  private int continuation() {
    boolean newline = false;
    int next = position;
    while (isSpace(at(next)) || text.startsWith("--", next)) {
      newline |= at(next) == '\n' || at(next) == '\r';
      next = at(next) == '-' ? endOfLine(next) : next + 1;
    }
    return newline && at(next) == '\'' ? next : -1;
  }

  /** The longest run that starts no comment. Only one with an unusual sign may end in + or -. */
  private void operator() {
    boolean unusual = false;
    do {
      unusual |= OPERATOR_CHARACTERS.indexOf(at(position++)) >= OPERATOR_CHARACTERS.indexOf('~');
    } while (OPERATOR_CHARACTERS.indexOf(at(position)) >= 0
        && !text.startsWith("--", position)
        && !text.startsWith("/*", position));
    while (!unusual
        && position > start + 1
        && (at(position - 1) == '+' || at(position - 1) == '-')) {
      position--;
    }
  }

  private boolean take(Pattern pattern) {
    Matcher matcher = pattern.matcher(text).region(position, text.length());
    boolean found = matcher.lookingAt();
    position = found ? matcher.end() : position;
    return found;
  }

  private int endOfLine(int from) {
    int end = from;
    while (end < text.length() && at(end) != '\n' && at(end) != '\r') {
      end++;
    }
    return end;
  }

  private char at(int index) {
    return index < text.length() ? text.charAt(index) : '\0';
  }

  private static boolean isSpace(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
  }

  private static boolean isDigit(char character) {
    return character >= '0' && character <= '9';
  }

  private static boolean startsName(char character) {
    return character >= 128 || character == '_' || Character.isLetter(character);
  }
}
