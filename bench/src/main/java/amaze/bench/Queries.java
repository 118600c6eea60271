package amaze.bench;

import amaze.ingest.SqlFiles;
import amaze.spi.AmazeException;
import amaze.sql.Script;
import amaze.text.Json;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The statements of a folder's .sql files, each named for its file. */
public record Queries(Path folder, Map<String, String> byName) {
  public static Queries read(Path folder) throws IOException {
    Map<String, String> byName = new LinkedHashMap<>();
    for (Path file : files(folder)) {
      String name = folder.relativize(file).toString().replaceFirst("(?i)\\.sql$", "");
      List<String> statements = statements(file);
      for (int i = 0; i < statements.size(); i++) {
        byName.put(statements.size() == 1 ? name : name + "#" + (i + 1), statements.get(i));
      }
    }
    if (byName.isEmpty()) {
      throw AmazeException.invalid(
          "found no query in " + folder, "Name a folder that holds .sql files.");
    }
    return new Queries(folder, byName);
  }

  static List<String> statements(Path file) throws IOException {
    return Script.statements(SqlFiles.decode(Files.readAllBytes(file)));
  }

  public List<String> texts() {
    return List.copyOf(byName.values());
  }

  String key() {
    return Digest.of(Json.array(byName.keySet()), Json.array(byName.values()));
  }

  private static List<Path> files(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> walk = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return walk.filter(Files::isRegularFile)
          .filter(file -> file.getFileName().toString().matches("(?is)[^.].*\\.sql"))
          .sorted()
          .toList();
    }
  }
}
