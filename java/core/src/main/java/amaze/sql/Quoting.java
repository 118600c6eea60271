package amaze.sql;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;

/** Text as SQL that can only mean that text. */
public final class Quoting {
  private Quoting() {}

  /** Needs standard_conforming_strings, which amaze's session turns on. */
  public static String literal(String value) {
    return "'" + value.replace("'", "''") + "'";
  }

  /** The text of an array, which still needs to be quoted as a literal. */
  public static String array(List<String> elements) {
    return elements.stream()
        .map(element -> '"' + element.replaceAll("[\"\\\\]", "\\\\$0") + '"')
        .collect(joining(",", "{", "}"));
  }

  public static String name(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** A name from quote_ident, with any line break or other control character as an escape. */
  public static String oneLine(String quotedName) {
    if (quotedName.chars().noneMatch(Quoting::breaksLine)) {
      return quotedName;
    }
    StringBuilder escaped = new StringBuilder("U&");
    for (int i = 0; i < quotedName.length(); i++) {
      char character = quotedName.charAt(i);
      if (breaksLine(character) || character == '\\') {
        escaped.append(String.format(Locale.ROOT, "\\%04X", (int) character));
      } else {
        escaped.append(character);
      }
    }
    return escaped.toString();
  }

  /** The command with which a psql script goes on in another database, on one line. */
  public static String psqlConnect(String database) {
    if (database.matches("[A-Za-z_][A-Za-z0-9_]*")) {
      return "\\connect " + database;
    }
    // Any other name could be read as a connection string, so it is quoted for libpq. psql reads
    // the argument as a string, and then takes the double quotes out of it as from a name.
    String keyword = "dbname='" + database.replaceAll("['\\\\]", "\\\\$0") + "'";
    String argument =
        ('"' + keyword.replace("\"", "\"\"") + '"')
            .replace("\\", "\\\\")
            .replace("'", "''")
            .replace("\n", "\\n")
            .replace("\r", "\\r");
    return "\\connect -reuse-previous=on '" + argument + "'";
  }

  /** A name as SQL spells it, in the form that regclass reads. That type knows no U&"...". */
  public static String forRegclass(String sqlName) {
    return !sqlName.toUpperCase(Locale.ROOT).contains("U&\"")
        ? sqlName
        : Tokens.of(sqlName)
            .text(
                token ->
                    token.kind() == Token.Kind.QUOTED_NAME ? name(token.name()) : token.text());
  }

  private static boolean breaksLine(int character) {
    return Character.isISOControl(character) || character == 0x2028 || character == 0x2029;
  }
}
