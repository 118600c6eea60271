package amaze.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.catalog.Bytes;
import amaze.host.AmazeException;
import amaze.host.SqlState;
import amaze.sql.Lexer;
import amaze.sql.Token;
import amaze.text.Phrases;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads .sql files in whichever encoding an editor has saved them. */
final class SqlFiles {
  private static final int LARGEST_FILE = 32 << 20;
  private static final Charset WINDOWS = Charset.forName("windows-1252");

  private static final char ZERO_WIDTH_SPACE = 0x200b;

  /** What a copy from a terminal brings along. */
  private static final Pattern COLOURS = Pattern.compile("\\e\\[[0-9;]*[mK]");

  private SqlFiles() {}

  /** The text of a file, of each .sql file below a folder, or of standard input. */
  static List<String> read(String name) {
    try {
      if (name.equals("-")) {
        return List.of(read("standard input", System.in));
      }
      List<String> texts = new ArrayList<>();
      for (Path file : files(Path.of(name))) {
        try (InputStream in = Files.newInputStream(file)) {
          texts.add(read(file.toString(), in));
        }
      }
      return texts;
    } catch (IOException | UncheckedIOException | InvalidPathException failure) {
      String why =
          failure instanceof NoSuchFileException
              ? "there is no such file"
              : failure instanceof AccessDeniedException
                  ? "permission denied"
                  : failure.getMessage();
      throw unreadable(name, String.valueOf(why));
    }
  }

  /**
   * A mark says which Unicode it is. Without one, NULs give UTF-16 away, since SQL is mostly ASCII.
   */
  static String decode(byte[] bytes) {
    int start = bytes.length < 2 ? -1 : (bytes[0] & 0xff) << 8 | (bytes[1] & 0xff);
    Charset charset = UTF_8;
    if (start == 0xfeff || (start > 0 && start < 0x80)) {
      charset = StandardCharsets.UTF_16BE;
    } else if (start == 0xfffe || (start > 0 && (start & 0x80ff) == 0)) {
      charset = StandardCharsets.UTF_16LE;
    }
    String text;
    try {
      text = charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException notUnicode) {
      text = new String(bytes, WINDOWS);
    }
    // Files that were joined have a mark in the middle, and old DOS tools end one with Ctrl-Z.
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

  private static String read(String name, InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
    if (bytes.length > LARGEST_FILE) {
      throw unreadable(name, "it is larger than " + new Bytes(LARGEST_FILE));
    }
    String text = decode(bytes);
    if (text.indexOf('\0') >= 0) {
      throw unreadable(name, "it is not text");
    }
    return text;
  }

  private static List<Path> files(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> walk = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      // The hidden ones are editors' locks and macOS's ._ companions.
      List<Path> files =
          walk.filter(Files::isRegularFile)
              .filter(file -> file.getFileName().toString().matches("(?is)[^.].*\\.sql"))
              .sorted()
              .toList();
      if (files.isEmpty()) {
        throw unreadable(path.toString(), "the folder holds no .sql file");
      }
      return files;
    }
  }

  private static AmazeException unreadable(String name, String why) {
    return new AmazeException(
        SqlState.FILE,
        "could not read the workload " + Phrases.quoted(name) + ": " + why,
        "--workload takes a text file of SQL statements, or a folder of .sql files.");
  }
}
