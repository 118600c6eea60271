package amaze.cli;

import amaze.migration.Migration;
import amaze.migration.MigrationTool;
import amaze.migration.Project;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of a subcommand whose rows have SQL, which say where a migration belongs. */
final class MigrationFlags {
  @Option(
      names = "--output",
      order = 91,
      paramLabel = "FOLDER",
      description = "Write the migration into this folder, after the migrations in it.")
  private @Nullable File output;

  @Option(
      names = "--after",
      order = 92,
      paramLabel = "MIGRATION",
      description = "The migration that it follows (default: the last that the database records).")
  private List<String> after = new ArrayList<>();

  @Option(
      names = "--raw-sql",
      order = 93,
      description = "Write the migration as SQL, without the tool's own operations.")
  private boolean rawSql;

  /** Before the search, which can take minutes. */
  void check(Format format, boolean allDatabases) {
    Optional<MigrationTool> tool = format.tool();
    if (tool.isEmpty() && (output != null || !after.isEmpty() || rawSql)) {
      throw AmazeException.invalid(
          "--output, --after and --raw-sql are for a migration",
          "Add --format django, rails, alembic or flyway.");
    }
    if (tool.isPresent() && allDatabases) {
      throw AmazeException.invalid(
          "a migration is for one database", "Leave out --all-databases, or use --format sql.");
    }
    tool.ifPresent(it -> after.forEach(it::requireMigrationName));
    tool.ifPresent(it -> folder().ifPresent(folder -> folder.migrations(it)));
  }

  /**
   * What to print: the migration, or the paths of its files.
   *
   * @param recorded what the tool's tables in the database hold
   */
  String write(
      MigrationTool tool, List<? extends JsonNode> rows, JsonNode recorded, EventListener events) {
    Optional<MigrationFolder> folder = folder();
    Migration migration =
        tool.write(
            rows,
            new Project(
                after.isEmpty() ? folder.map(it -> it.migrations(tool)).orElse(after) : after,
                Json.texts(recorded.path("applied")),
                Set.copyOf(Json.texts(recorded.path("models"))),
                rawSql,
                folder.isPresent(),
                Instant.now()));
    if (migration.isEmpty()) {
      events.notice("there is nothing for a migration to change", null);
      return folder.isPresent() ? "" : migration.text();
    }
    if (folder.isEmpty()) {
      events.notice("save the migration as " + migration.files().get(0).name(), null);
    }
    migration.notes().forEach(note -> events.notice(note, null));
    return folder.map(it -> it.add(migration)).orElse(migration.text());
  }

  private Optional<MigrationFolder> folder() {
    return Optional.ofNullable(output).map(file -> new MigrationFolder(file.toPath()));
  }
}
