package amaze.migration;

import amaze.db.Database;
import amaze.db.Row;
import amaze.spi.AmazeException;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The tools that amaze writes migrations for. */
public enum MigrationTool {
  DJANGO("django_migrations", "app, name", "\\w+\\.\\w+", "shop.0012_order_status"),
  RAILS("schema_migrations", "version", "\\d+", "20260131120000"),
  ALEMBIC("alembic_version", "version_num", ".+", "ae1027a6acf"),
  FLYWAY("flyway_schema_history", "version", "\\d+([._]\\d+)*", "4.2");

  private final String table;
  private final String columns;
  private final String pattern;
  private final String example;

  MigrationTool(String table, String columns, String pattern, String example) {
    this.table = table;
    this.columns = columns;
    this.pattern = pattern;
    this.example = example;
  }

  /**
   * Each row has "script" or "ddl", as for --format sql, and may have "reason". One that drops an
   * index needs "undo" or "definition".
   */
  public Migration write(List<? extends JsonNode> rows, Project project) {
    int longestName = this == DJANGO ? DjangoWriter.LONGEST_NAME : Changes.LONGEST_NAME;
    Draft draft = new Draft(Changes.of(rows, longestName), project);
    return switch (this) {
      case DJANGO -> new DjangoWriter(draft).write();
      case RAILS -> new RailsWriter(draft).write();
      case ALEMBIC -> new AlembicWriter(draft).write();
      case FLYWAY -> new FlywayWriter(draft).write();
    };
  }

  public boolean isMigrationName(String name) {
    return name.matches(pattern);
  }

  public void requireMigrationName(String name) {
    if (!isMigrationName(name)) {
      throw AmazeException.invalid(
          Phrases.quoted(name) + " names no migration of " + name().toLowerCase(Locale.ROOT),
          "Write it as in --after " + example + ".");
    }
  }

  /** What its own tables record, if the caller may read them: "applied" and "models". */
  public ObjectNode readTables(Database database) {
    ObjectNode found = Json.object();
    found.set(
        "applied",
        Json.array(read(database, table, columns).filter(this::isMigrationName).toList()));
    if (this == DJANGO) {
      found.set(
          "models", Json.array(read(database, "django_content_type", "app_label, model").toList()));
    }
    return found;
  }

  /** Anyone may own a table of that name, so the query applies no cast or operator to it. */
  private static Stream<String> read(Database database, String table, String columns) {
    Optional<Row> found =
        database.first(
            """
            SELECT format('%I.%I', nspname, relname) AS name
            FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relname = ? AND relkind = 'r' AND relpersistence <> 't' AND NOT relrowsecurity
              AND has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE')
            ORDER BY nspname <> 'public', nspname LIMIT 1""",
            table);
    return found
        .flatMap(
            row ->
                AmazeException.attempt(
                    () -> database.query("SELECT " + columns + " FROM ONLY " + row.text("name"))))
        .orElse(List.of())
        .stream()
        .map(
            row ->
                String.join(
                    ".",
                    Stream.of(columns.split(", "))
                        .map(it -> row.optional(it).orElse(""))
                        .toList()));
  }
}
