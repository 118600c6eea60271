package amaze.bench;

import amaze.ingest.SqlFiles;
import amaze.spi.AmazeException;
import amaze.sql.Script;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Phrases;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The statements of a .sql file, or of a folder of them. A statement is named by the line {@code --
 * name: q01} or {@code -- name: q01, calls: 2000} above it, or else for its file.
 */
public record Queries(Path path, Map<String, Query> byName) {
  private static final Pattern HEADING = Pattern.compile("(?m)^-- name:(.*)$");
  private static final Pattern NAME_AND_CALLS =
      Pattern.compile("([^,]+)(?:, *calls: *([1-9]\\d{0,6}))?");

  /** A statement, and how often the workload runs it. */
  public record Query(String sql, int calls) {
    /** Whether it may need a transaction that can write, as a locking SELECT does too. */
    boolean writes() {
      Tokens tokens = Tokens.of(sql);
      return IntStream.range(0, tokens.size())
          .anyMatch(
              i ->
                  tokens.get(i).is("insert", "update", "delete", "merge")
                      || (tokens.get(i).is("for", "key") && tokens.get(i + 1).is("share")));
    }
  }

  public static Queries read(Path path) throws IOException {
    Map<String, Query> byName = new LinkedHashMap<>();
    for (Path file : files(path)) {
      Path relative = file.equals(path) ? file.getFileName() : path.relativize(file);
      String name = String.valueOf(relative).replaceFirst("(?i)\\.sql$", "");
      add(byName, name, SqlFiles.decode(Files.readAllBytes(file)));
    }
    if (byName.isEmpty()) {
      throw AmazeException.invalid(
          "found no query in " + path, "Name a .sql file, or a folder that holds some.");
    }
    return new Queries(path, byName);
  }

  /** The text is cut at its headings. */
  static void add(Map<String, Query> byName, String fileName, String text) {
    Matcher heading = HEADING.matcher(text);
    String name = fileName;
    int calls = 1;
    int start = 0;
    while (heading.find()) {
      add(byName, name, calls, text.substring(start, heading.start()));
      Matcher parts = NAME_AND_CALLS.matcher(heading.group(1).strip());
      if (!parts.matches()) {
        throw AmazeException.invalid(
            "cannot read the line " + Phrases.quoted(heading.group()),
            "Write it as in \"-- name: q01\" or \"-- name: q01, calls: 2000\".");
      }
      name = parts.group(1);
      calls = parts.group(2) == null ? 1 : Integer.parseInt(parts.group(2));
      start = heading.end();
    }
    add(byName, name, calls, text.substring(start));
  }

  private static void add(Map<String, Query> byName, String name, int calls, String text) {
    List<String> statements = Script.statements(text);
    for (int i = 0; i < statements.size(); i++) {
      String numbered = statements.size() == 1 ? name : name + "#" + (i + 1);
      if (byName.put(numbered, new Query(statements.get(i), calls)) != null) {
        throw AmazeException.invalid(
            "two statements are named " + Phrases.quoted(numbered), "Rename one of them.");
      }
    }
  }

  static List<String> statements(Path file) throws IOException {
    return Script.statements(SqlFiles.decode(Files.readAllBytes(file)));
  }

  public List<String> texts() {
    return byName.values().stream().map(Query::sql).toList();
  }

  boolean hasWrites() {
    return byName.values().stream().anyMatch(Query::writes);
  }

  boolean hasWeights() {
    return byName.values().stream().anyMatch(query -> query.calls() > 1);
  }

  /**
   * What an advisor is given. Calls need a CSV export. There each statement names a role of its
   * own, which does not exist, so that statements that differ only in their values are not merged.
   */
  Path forAdvisor(Path folder) throws IOException {
    if (!hasWeights()) {
      return path;
    }
    String key = key();
    List<String> lines = new ArrayList<>(List.of("rolname,calls,query"));
    for (Query query : byName.values()) {
      String quoted = '"' + query.sql().replace("\"", "\"\"") + '"';
      lines.add(key + "_" + lines.size() + "," + query.calls() + "," + quoted);
    }
    return Files.write(folder.resolve("calls-" + key + ".csv"), lines);
  }

  String key() {
    return Digest.of(
        Json.array(byName.keySet()),
        Json.array(byName.values().stream().map(each -> each.calls() + " " + each.sql()).toList()));
  }

  private static List<Path> files(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return Files.isRegularFile(path) ? List.of(path) : List.of();
    }
    try (Stream<Path> walk = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      return walk.filter(Files::isRegularFile)
          .filter(file -> file.getFileName().toString().matches("(?is)[^.].*\\.sql"))
          .sorted()
          .toList();
    }
  }
}
