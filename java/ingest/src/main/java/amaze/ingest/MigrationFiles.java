package amaze.ingest;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Script;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a migration as its tool prints or keeps it, into statements with their file and line. */
public final class MigrationFiles {
  private static final int LARGEST_FILE = 32 << 20;
  private static final String KINDS =
      "--migration takes SQL, a log of Rails, or a folder of .sql files. For Django use the output"
          + " of sqlmigrate, and for Alembic that of upgrade --sql.";

  /** Flyway's undo migrations, and the way down of golang-migrate, Diesel and others. */
  private static final Pattern UNDOES = Pattern.compile("U\\d.*__.*|(?i:(.*[._-])?down\\.sql)");

  /** The same inside a file of dbmate, goose or sql-migrate. */
  private static final Pattern DOWN_SECTION =
      Pattern.compile("(?im)^--\\s*(migrate:|\\+goose |\\+migrate )down\\b");

  private static final Pattern FLYWAY = Pattern.compile("(V\\d[\\d._]*?|R)__.*");
  private static final Pattern ALEMBIC_LOG = Pattern.compile("(?m)^INFO +\\[alembic\\..*");

  /** As in {@code ActiveRecord::SchemaMigration Create (0.3ms) INSERT ...}. */
  private static final Pattern RAILS_STATEMENT =
      Pattern.compile("(?!\\s*--)(?:[A-Z], \\[.*? -- :)?[\\w:?\\[\\] -]*\\(\\d+\\.\\dms\\)  (.*)");

  private static final Pattern RAILS_OTHER_LINE =
      Pattern.compile("[A-Z], \\[.*|\\s*↳ .*|Migrating to .*|== \\d+ .*|\\s+-> .*|DEPRECATION .*");
  private static final Pattern RAILS_BOUND_VALUES = Pattern.compile("  \\[\\[(\"|nil).*\\]\\]$");

  /** Without these, other statements would be reviewed than psql runs. */
  private static final Pattern CHANGES_SCRIPT =
      Pattern.compile("\\\\(i|ir|include|include_relative|if)(\\s.*)?");

  private MigrationFiles() {}

  /** Each name is a file, a folder, or - for standard input. */
  public static ArrayNode read(List<String> names) {
    ArrayNode statements = Json.array();
    for (String name : files(names)) {
      boolean piped = name.equals("-");
      try (InputStream in = piped ? System.in : Files.newInputStream(Path.of(name))) {
        byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
        String text = SqlFiles.decode(bytes);
        if (bytes.length > LARGEST_FILE || text.indexOf('\0') >= 0) {
          throw unreadable(name, "it is not text of at most 32 MB");
        }
        statements.addAll(statements(piped ? "standard input" : name, text));
      } catch (IOException failure) {
        throw unreadable(name, failure);
      }
    }
    return statements;
  }

  /** Each has a file, a line, its sql, and whether it generates statements for psql to run. */
  public static ArrayNode statements(String file, String written) {
    String text = ALEMBIC_LOG.matcher(written.replaceAll("\r\n?", "\n")).replaceAll("");
    Matcher down = DOWN_SECTION.matcher(text);
    text = fromRailsLog(down.find() ? text.substring(0, down.start()) : text);
    ArrayNode statements = Json.array();
    int line = 1;
    int counted = 0;
    boolean generates = false;
    for (Iterator<Script.Part> parts = Script.parts(text).iterator(); parts.hasNext(); ) {
      Script.Part part = parts.next();
      for (; counted < part.offset(); counted++) {
        line += text.charAt(counted) == '\n' ? 1 : 0;
      }
      if (CHANGES_SCRIPT.matcher(part.text()).matches()) {
        throw new AmazeException(
            SqlState.NOT_SUPPORTED,
            "%s:%s: amaze does not follow psql's %s"
                .formatted(file, line, Phrases.line(part.text(), 60)),
            "Name each file in --migration, or pass the statements that psql would send.");
      }
      if (part.isForPsql()) {
        generates = part.text().startsWith("\\gexec");
      } else {
        StringBuilder sql = new StringBuilder(part.text());
        while (parts.hasNext() && goesOn(sql.toString())) {
          sql.append("; ").append(parts.next().text());
        }
        statements
            .addObject()
            .put("file", file)
            .put("line", line)
            .put("sql", sql.toString())
            .put("generates", generates);
        generates = false;
      }
    }
    return statements;
  }

  /** The actions of a rule and the body of BEGIN ATOMIC have semicolons of their own. */
  private static boolean goesOn(String sql) {
    if (!sql.regionMatches(true, 0, "create", 0, "create".length())) {
      return false;
    }
    Tokens tokens = Tokens.of(sql);
    List<Token> all = tokens.list();
    if (tokens.get(tokens.find("begin") + 1).is("atomic")) {
      return !tokens.reads(all.size() - 2, ";", "end")
          && !tokens.reads(all.size() - 2, "atomic", "end");
    }
    return (tokens.get(1).is("rule") || tokens.get(3).is("rule"))
        && all.stream().mapToInt(token -> token.is("(") ? 1 : token.is(")") ? -1 : 0).sum() > 0;
  }

  /** A log's statements, each on the lines that it had there. Any other text stays as it is. */
  private static String fromRailsLog(String text) {
    if (text.lines().noneMatch(line -> RAILS_STATEMENT.matcher(line).matches())) {
      return text;
    }
    StringBuilder sql = new StringBuilder();
    boolean inStatement = false;
    for (String line : text.lines().toList()) {
      Matcher start = RAILS_STATEMENT.matcher(line);
      boolean starts = start.matches();
      inStatement = starts || (inStatement && !RAILS_OTHER_LINE.matcher(line).matches());
      String kept = starts ? ";" + start.group(1) : inStatement ? line : "";
      sql.append(RAILS_BOUND_VALUES.matcher(kept).replaceFirst("")).append('\n');
    }
    return sql.toString();
  }

  /** In the given order, unless all are Flyway's: a shell puts V10 before V9. */
  private static List<String> files(List<String> names) {
    List<String> files = new ArrayList<>();
    for (String name : names) {
      try {
        Path path = Path.of(name);
        files.addAll(Files.isDirectory(path) ? inFolder(path) : List.of(name));
      } catch (IOException | UncheckedIOException | InvalidPathException failure) {
        throw unreadable(name, failure);
      }
    }
    if (files.stream().allMatch(file -> FLYWAY.matcher(baseName(file)).matches())) {
      files.sort(Comparator.comparing(MigrationFiles::rank));
    }
    return files;
  }

  private static List<String> inFolder(Path folder) throws IOException {
    List<String> all = Folder.visibleFiles(folder).stream().map(Path::toString).toList();
    List<String> files =
        all.stream()
            .filter(file -> file.matches("(?is).*\\.sql"))
            .filter(file -> !UNDOES.matcher(baseName(file)).matches())
            .sorted(Comparator.comparing(MigrationFiles::rank))
            .toList();
    if (files.isEmpty() && !all.isEmpty()) {
      throw unreadable(folder.toString(), "the folder holds no .sql file to apply");
    }
    return files;
  }

  /** A text that sorts by the numbers in a name. Flyway's repeatable migrations come last. */
  private static String rank(String file) {
    Matcher flyway = FLYWAY.matcher(baseName(file));
    String version = flyway.matches() ? flyway.group(1).replace('_', '.') : "";
    String name = version.equals("R") ? "2" + baseName(file) : version.isEmpty() ? "1" + file : "0";
    return name.charAt(0)
        + Pattern.compile("0*(\\d+)")
            .matcher(version + name.substring(1))
            .replaceAll(number -> "0".repeat(Math.max(0, 30 - number.group(1).length())) + "$1");
  }

  private static String baseName(String file) {
    return String.valueOf(Path.of(file).getFileName());
  }

  private static AmazeException unreadable(String name, Exception failure) {
    return unreadable(name, Sources.why(failure));
  }

  private static AmazeException unreadable(String name, String why) {
    return new AmazeException(
        SqlState.FILE, "could not read the migration " + Phrases.quoted(name) + ": " + why, KINDS);
  }
}
