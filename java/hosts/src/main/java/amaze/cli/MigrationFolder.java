package amaze.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.migration.Migration;
import amaze.migration.MigrationTool;
import amaze.spi.AmazeException;
import amaze.text.Phrases;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A project's folder of migrations. Its files are read as text, and never run. */
record MigrationFolder(Path path) {
  private static final Pattern REVISION =
      Pattern.compile("(?m)^(down_)?revision\\b[^=\\n]*=\\s*(\\([^)]*\\)|\\[[^]]*]|[^#\\n]*)");
  private static final Pattern QUOTED = Pattern.compile("['\"]([^'\"]+)['\"]");

  /** By the names that --after takes. Of Alembic's, only the heads. */
  List<String> migrations(MigrationTool tool) {
    try (Stream<Path> tree = Files.walk(path.toRealPath(), 5)) {
      if (!Files.isDirectory(path)) {
        throw new IOException("it is no folder");
      }
      List<Path> files = tree.filter(Files::isRegularFile).sorted().toList();
      Path app = path.toRealPath().resolve("..").normalize().getFileName();
      Stream<String> names =
          switch (tool) {
            case DJANGO -> named(files, "(\\d+\\w*)\\.py").map(name -> app + "." + name);
            case RAILS -> named(files, "(\\d+)_.*\\.rb");
            case FLYWAY -> named(files, "V([\\d._]+?)__.*");
            case ALEMBIC -> heads(files).stream();
          };
      return names.filter(tool::isMigrationName).toList();
    } catch (IOException | UncheckedIOException failure) {
      throw failed("read", failure);
    }
  }

  /** Returns the new files' paths, one a line. It overwrites none. */
  String add(Migration migration) {
    StringBuilder paths = new StringBuilder();
    try {
      for (Migration.File file : migration.files()) {
        Path written = path.resolve(file.name());
        Files.writeString(written, file.text(), StandardOpenOption.CREATE_NEW);
        paths.append(written).append('\n');
      }
    } catch (IOException failure) {
      throw failed("write to", failure);
    }
    return paths.toString();
  }

  private static Stream<String> named(List<Path> files, String pattern) {
    return files.stream()
        .map(file -> String.valueOf(file.getFileName()))
        .filter(name -> name.matches(pattern))
        .map(name -> name.replaceFirst(pattern, "$1"));
  }

  private static List<String> heads(List<Path> files) throws IOException {
    List<String> revisions = new ArrayList<>();
    List<String> parents = new ArrayList<>();
    for (Path file : files) {
      if (file.toString().endsWith(".py")) {
        REVISION
            .matcher(new String(Files.readAllBytes(file), UTF_8))
            .results()
            .forEach(
                line ->
                    QUOTED
                        .matcher(line.group(2))
                        .results()
                        .forEach(
                            it -> (line.group(1) == null ? revisions : parents).add(it.group(1))));
      }
    }
    revisions.removeAll(parents);
    return revisions;
  }

  private AmazeException failed(String verb, Exception failure) {
    return AmazeException.invalid(
        "cannot %s the folder %s: %s".formatted(verb, Phrases.quoted(path.toString()), failure),
        "Give --output the folder that holds the project's migrations, such as db/migrate.");
  }
}
