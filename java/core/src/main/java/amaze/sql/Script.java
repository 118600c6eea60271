package amaze.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits text into statements as psql would, leaving out psql's own commands and COPY's data. */
public final class Script {
  private static final Pattern SENDS_STATEMENT =
      Pattern.compile("\\\\(g|gx|gset|gexec|watch|crosstabview)\\b.*");
  private static final Pattern COPIES_INLINE =
      Pattern.compile("(?is)\\\\?copy\\b.*\\bfrom\\s+stdin\\b.*");
  private static final Pattern END_OF_DATA = Pattern.compile("(?m)^\\\\\\.$");

  /** A statement or a command of psql, and where in the text it starts. */
  public record Part(String text, int offset) {
    public boolean isForPsql() {
      return text.startsWith("\\");
    }
  }

  private Script() {}

  public static List<String> statements(String text) {
    return parts(text).stream().filter(part -> !part.isForPsql()).map(Part::text).toList();
  }

  /** With psql's own commands. One that ends a statement comes before it. */
  public static List<Part> parts(String text) {
    List<Part> parts = new ArrayList<>();
    int start = 0;
    Lexer lexer = new Lexer(text);
    StringBuilder statement = new StringBuilder();
    int copied = 0;
    Token token;
    do {
      token = lexer.next();
      boolean meta = token.kind() == Token.Kind.META_COMMAND;
      if (meta) {
        parts.add(new Part(token.text(), lexer.start()));
      }
      if (token.is(";", "") || (meta && SENDS_STATEMENT.matcher(token.text()).matches())) {
        if (!statement.isEmpty()) {
          parts.add(new Part(statement.toString().replace("\r\n", "\n"), start));
          skipData(statement, text, lexer);
          statement.setLength(0);
        }
      } else if (meta) {
        skipData(token.text(), text, lexer);
      } else {
        start = statement.isEmpty() ? lexer.start() : start;
        statement.append(text, statement.isEmpty() ? lexer.start() : copied, lexer.end());
      }
      copied = lexer.end();
    } while (token.kind() != Token.Kind.END);
    return parts;
  }

  private static void skipData(CharSequence command, String text, Lexer lexer) {
    if (COPIES_INLINE.matcher(command).matches()) {
      Matcher end = END_OF_DATA.matcher(text);
      if (end.find(lexer.end())) {
        lexer.skipTo(end.end());
      }
    }
  }
}
