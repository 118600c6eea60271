package amaze.ingest;

import amaze.catalog.Bytes;
import amaze.sql.Lexer;
import amaze.sql.Script;
import amaze.sql.Token;
import amaze.workload.SqlTextSource;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/** Reads .sql files in whichever encoding an editor has saved them. */
public final class SqlFiles {
  private static final int LARGEST_FILE = 32 << 20;

  private static final char ZERO_WIDTH_SPACE = 0x200b;

  /** What a copy from a terminal brings along. */
  static final Pattern COLOURS = Pattern.compile("\\e\\[[0-9;]*[mK]");

  private SqlFiles() {}

  /** The whole text. Unless its name says that it is SQL, some statement in it must. */
  static String read(Input input) throws IOException {
    byte[] bytes = input.bytes().readNBytes(LARGEST_FILE + 1);
    if (bytes.length > LARGEST_FILE) {
      throw input.unreadable(
          "it is larger than " + new Bytes(LARGEST_FILE) + ", and is no log or CSV export",
          "That is the limit for a file of SQL. " + Input.KINDS);
    }
    String text = decode(bytes);
    if (text.indexOf('\0') >= 0) {
      throw input.unreadable(
          "it is not text", "Unpack an archive, and save a spreadsheet as CSV. " + Input.KINDS);
    }
    if (!input.isNamed("sql") && !holdsSql(text, input.isNamed("csv", "tsv", "json", "log"))) {
      throw input.unreadable(
          "it is not SQL, a server log or an export of pg_stat_statements",
          "A CSV export needs a header with a column named query, and a log needs lc_messages in English. "
              + Input.KINDS);
    }
    return text;
  }

  private static boolean holdsSql(String text, boolean atItsStart) {
    List<String> statements = Script.statements(text);
    return statements.isEmpty()
        || statements.stream()
            .limit(atItsStart ? 1 : statements.size())
            .anyMatch(SqlTextSource::startsAsSql);
  }

  public static String decode(byte[] bytes) {
    return cleaned(new String(bytes, Input.charsetOf(bytes)));
  }

  /** Without what saving or copying has added. */
  static String cleaned(String text) {
    // Files that were joined have a byte order mark in the middle, and old DOS tools end one with
    // Ctrl-Z.
    return withPlainSpaces(
        COLOURS.matcher(text).replaceAll("").replace("\uFEFF", "").replaceFirst("\u001a\\s*$", ""));
  }

  /** Text from a web page or a chat has no-break spaces, which SQL takes for letters. */
  private static String withPlainSpaces(String text) {
    StringBuilder plain = new StringBuilder(text);
    Lexer lexer = new Lexer(text);
    for (Token token = lexer.next(); token.kind() != Token.Kind.END; token = lexer.next()) {
      for (int i = lexer.start(); token.kind() == Token.Kind.WORD && i < lexer.end(); i++) {
        if (Character.isSpaceChar(text.charAt(i)) || text.charAt(i) == ZERO_WIDTH_SPACE) {
          plain.setCharAt(i, ' ');
        }
      }
    }
    return plain.toString();
  }
}
