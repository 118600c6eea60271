package amaze.ingest;

import amaze.spi.EventListener;
import amaze.text.Phrases;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Picks the workload from the files below a folder: .sql files, logs and exports. */
final class Folder {
  private Folder() {}

  static List<Path> files(Path folder, EventListener events) throws IOException {
    Map<Path, InputFormat> kinds = new TreeMap<>();
    List<String> ignored = new ArrayList<>();
    for (Path file : visibleFiles(folder)) {
      boolean named = file.getFileName().toString().matches("(?is).*\\.sql");
      InputFormat kind = named ? InputFormat.SQL : kindOf(file);
      if (named || kind != InputFormat.SQL) {
        kinds.put(file, kind);
      } else {
        ignored.add(folder.relativize(file).toString());
      }
    }
    if (kinds.isEmpty()) {
      throw Input.unreadable(
          folder.toString(),
          "the folder holds no .sql file, and no log or CSV export that can be read",
          Input.KINDS);
    }
    if (!ignored.isEmpty() && kinds.values().stream().anyMatch(kind -> kind != InputFormat.SQL)) {
      events.notice(
          "skipped " + Phrases.some(ignored, 5) + " in " + Phrases.quoted(folder.toString()),
          "Name a file in --workload to read it, or to learn why it cannot be read.");
    }
    return withEachLogOnce(kinds, events);
  }

  /** A server with several destinations writes each entry to x.log, x.csv and x.json. */
  private static List<Path> withEachLogOnce(Map<Path, InputFormat> kinds, EventListener events) {
    Map<String, InputFormat> best = new HashMap<>();
    kinds.forEach(
        (file, kind) -> {
          if (kind.isLog()) {
            best.merge(stem(file), kind, (one, other) -> one.compareTo(other) < 0 ? one : other);
          }
        });
    List<Path> files = new ArrayList<>();
    List<String> duplicates = new ArrayList<>();
    kinds.forEach(
        (file, kind) -> {
          if (kind.isLog() && best.get(stem(file)) != kind) {
            duplicates.add(file.getFileName().toString());
          } else {
            files.add(file);
          }
        });
    if (!duplicates.isEmpty()) {
      events.notice(
          "skipped " + Phrases.some(duplicates, 5) + ": the same log is there in another format",
          null);
    }
    return files;
  }

  private static String stem(Path file) {
    return file.toString().replaceFirst("(\\.(log|csv|json))?(\\.gz)?$", "");
  }

  private static InputFormat kindOf(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return InputFormat.of(new Input(file.toString(), in, count -> {}), true);
    } catch (IOException unreadable) {
      return InputFormat.SQL;
    }
  }

  /** The hidden ones are editors' locks and macOS's ._ companions. */
  static List<Path> visibleFiles(Path folder) throws IOException {
    try (Stream<Path> walk = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return walk.filter(Files::isRegularFile)
          .filter(file -> !file.getFileName().toString().startsWith("."))
          .sorted()
          .toList();
    }
  }
}
