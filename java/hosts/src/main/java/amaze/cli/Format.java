package amaze.cli;

import static java.util.stream.Collectors.joining;

import amaze.command.Result;
import amaze.migration.MigrationTool;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** How the command prints rows. */
enum Format {
  TABLE,
  SQL,
  JSON,
  MARKDOWN,
  DJANGO,
  RAILS,
  ALEMBIC,
  FLYWAY;

  /** {@link MigrationFlags} prints these. */
  Optional<MigrationTool> tool() {
    return Stream.of(MigrationTool.values()).filter(it -> it.name().equals(name())).findFirst();
  }

  /** Whether it is only for rows that have SQL. */
  boolean needsAdvice() {
    return this != TABLE && this != JSON;
  }

  String render(Result result) {
    return switch (this) {
      case TABLE -> TextTable.render(result);
      case SQL ->
          result.rows().stream()
              .flatMap(
                  row ->
                      row.has("script")
                          ? Json.texts(row.get("script")).stream()
                          : Stream.of(row.path("ddl").asText()))
              .map(line -> line + "\n")
              .collect(joining());
      case JSON -> json(result);
      case MARKDOWN -> MarkdownAdvice.render(result);
      case DJANGO, RAILS, ALEMBIC, FLYWAY -> throw new IllegalStateException(name());
    };
  }

  /** As the shell completes it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** An array of objects, each with every column. */
  private static String json(Result result) {
    ArrayNode rows = Json.array();
    for (ObjectNode row : result.rows()) {
      ObjectNode object = rows.addObject();
      result.columns().forEach(column -> object.set(column, row.get(column)));
    }
    return rows.toPrettyString() + "\n";
  }
}
