package amaze.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.migration.Migration;
import amaze.migration.MigrationTool;
import amaze.migration.Project;
import amaze.sql.Quoting;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Advice as a migration, which the real tool runs up and down. */
class MigrationToolsIT {
  /** What Python, Ruby, SQLAlchemy, a driver or Flyway would read as more than text. */
  private static final List<String> PIECES =
      List.of(
          "'", "\"", "\\", "\n", "\ra", "\t", "#{1}", "#$0", "${x}", "$$", ":x", "::", "\\:", "%",
          "%s", "%(x)s", "?", ";", "--", "/*", ".", " ", "é", "😀", "\u2028", "a", "\"\"\"", "{}");

  private static final String TABLES =
      """
      CREATE TABLE notes (id int PRIMARY KEY, divisor int, body text, tags jsonb, "user" int);
      INSERT INTO notes VALUES (1, 1);
      CREATE UNIQUE INDEX "Old one" ON notes (divisor, lower(body)) WHERE "user" > 0;
      COMMENT ON INDEX "Old one" IS 'it''s ${old}';
      CREATE INDEX old_plain ON notes ("user" DESC) WITH (fillfactor = 70);
      CREATE INDEX old_simple ON notes (tags);
      CREATE TABLE events (day int, kind int, divisor int) PARTITION BY RANGE (day);
      CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (10);
      CREATE TABLE events_2 PARTITION OF events FOR VALUES FROM (10) TO (30) PARTITION BY RANGE (day);
      CREATE TABLE "events 2a" PARTITION OF events_2 FOR VALUES FROM (10) TO (20);
      CREATE INDEX old_parent ON events (kind);
      CREATE INDEX own_twin ON events_1 ((100 / divisor));
      """;

  @TempDir private Path root;
  @AutoClose private final Client dba = Client.withAmaze();

  @ParameterizedTest
  @EnumSource(names = {"DJANGO", "RAILS", "ALEMBIC", "FLYWAY"})
  void theToolBuildsWhatSqlWouldAlsoAfterAFailureAndTakesItBack(Format tool) throws IOException {
    ToolProject project = new ToolProject(tool, root, dba);
    dba.run(TABLES);
    List<String> changes =
        new ArrayList<>(
            List.of(
                "CREATE INDEX ON shop_order (parent_id, placed DESC)",
                "CREATE INDEX ON shop_order (status varchar_pattern_ops) INCLUDE (placed)",
                "CREATE INDEX ON shop_order (placed) WITH (fillfactor = 100)",
                "CREATE INDEX ON shop_order USING brin (placed)",
                "CREATE INDEX ON shop_order (lower(status) DESC NULLS LAST)",
                "CREATE INDEX ON shop_order (placed, id) WHERE status::text = 'held'",
                "CREATE UNIQUE INDEX a_name_of_more_than_thirty_characters ON shop_order (status, id)",
                "CREATE INDEX ON notes USING gin (tags jsonb_path_ops)",
                "CREATE INDEX ON notes (\"user\", body COLLATE \"C\")",
                "CREATE INDEX ON notes ((100 / divisor))",
                "CREATE INDEX ON events ((100 / divisor))"));
    changes.addAll(oddIndexes());
    Stream.of("old_plain", "old_simple", "\"Old one\"", "old_parent")
        .forEach(name -> changes.add("DROP INDEX " + name));
    String indexes = String.join(";", changes);
    amaze(
            "evaluate",
            "--indexes",
            indexes,
            "--queries",
            "TABLE notes",
            "--format",
            tool,
            "--output",
            project.folder())
        .text();
    dba.run("CREATE TABLE events_3 PARTITION OF events FOR VALUES FROM (30) TO (40)");
    List<String> before = definitions(true);
    // A plain CREATE INDEX would take the partition's own index for its part.
    dba.run("BEGIN", indexes, "CREATE INDEX ON events_1 ((100 / divisor))");
    List<String> expected = definitions(false);
    dba.run("ROLLBACK", "INSERT INTO notes VALUES (2, 0)", "INSERT INTO events VALUES (15, 1, 0)");

    assertThat(project.up().err()).contains("division by zero");
    assertThat(dba.rows("SELECT FROM pg_index WHERE NOT indisvalid")).isNotEmpty();
    dba.run("DELETE FROM notes WHERE id = 2");
    assertThat(project.up().err()).contains("division by zero");
    List<String> finished =
        dba.column(
            "SELECT indexrelid FROM pg_index WHERE indisvalid AND indexrelid::regclass::text !~* 'old|_kind_'");
    dba.run("DELETE FROM events");
    project.up().text();

    assertThat(definitions(false)).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(dba.column("SELECT indexrelid FROM pg_index")).containsAll(finished);
    if (tool == Format.DJANGO) {
      project.write("shop/models.py", ToolProject.MODELS.formatted(declarations(project)));
      project.manage("check", "makemigrations --check --dry-run").text();
    }
    project.down().text();
    assertThat(definitions(true)).containsExactlyInAnyOrderElementsOf(before);
  }

  /** On standard output, after the migrations that the database records. */
  @ParameterizedTest
  @EnumSource(names = {"DJANGO", "ALEMBIC", "FLYWAY"})
  void aPrintedMigrationAppliesUnderTheNameThatItGives(Format tool) throws IOException {
    ToolProject project = new ToolProject(tool, root, dba);
    dba.run(
        "INSERT INTO shop_order (id, parent_id, status) SELECT g, g, 's' || g FROM generate_series(1, 20000) g",
        "ANALYZE shop_order");
    String queries =
        "SELECT * FROM shop_order WHERE parent_id = 7; SELECT * FROM shop_order WHERE lower(status) = 's7'";
    Outcome printed = amaze("recommend", "--budget", "1GB", "--queries", queries, "--format", tool);
    String name = printed.text().lines().findFirst().orElseThrow().replaceAll(".* as |\\.$", "");
    assertThat(name).matches("0002_\\w+\\.py|\\p{XDigit}{12}_\\w+\\.py|V4\\.10__\\w+\\.sql");
    assertThat(printed.err()).contains("save the migration as " + name);
    Files.writeString(project.folder().resolve(name), printed.out());

    if (tool == Format.ALEMBIC) {
      String offline = project.alembic("upgrade", "f1:head", "--sql").text();
      Cluster.shared().shell("psql -X -v ON_ERROR_STOP=1 " + dba.database(), offline).text();
    } else {
      project.up().text();
    }
    assertThat(dba.advice("'1GB', ARRAY[" + Quoting.literal(queries) + "]")).isEmpty();
    assertThat(dba.rows("SELECT FROM pg_stats WHERE tablename ~ '^shop_order_lower'")).hasSize(1);
    dba.run("CALL amaze_verify()");
    assertThat(dba.column("SELECT state FROM amaze.indexes"))
        .containsExactly("migrated", "migrated");
  }

  @Test
  void aMissingTenantIsSkippedAndMaintenanceIsLeftToTheUser() throws IOException {
    ToolProject project = new ToolProject(Format.RAILS, root, dba);
    dba.run("CREATE SCHEMA here", "CREATE TABLE here.items (a text, b int)");
    List<ObjectNode> rows = new ArrayList<>();
    for (String tenant : List.of("elsewhere", "here")) {
      String ddl = "CREATE INDEX CONCURRENTLY amaze_items ON " + tenant + ".items (lower(a));";
      rows.add(Json.object().put("ddl", ddl).put("is_copy", true));
    }
    String fix =
        "CREATE STATISTICS IF NOT EXISTS here.pair ON a, b FROM here.items; VACUUM nothing;";
    rows.add(Json.object().put("ddl", fix));
    MigrationFolder folder = new MigrationFolder(project.folder());
    List<String> after = folder.migrations(MigrationTool.RAILS);
    Migration migration =
        MigrationTool.RAILS.write(
            rows, new Project(after, List.of(), Set.of(), false, true, Instant.now()));
    folder.add(migration);
    String made =
        "SELECT FROM pg_indexes WHERE schemaname = 'here' UNION ALL SELECT FROM pg_statistic_ext";

    assertThat(migration.text()).contains("# Run by hand: VACUUM nothing;");
    project.up().text();
    assertThat(dba.rows(made)).hasSize(2);
    project.down().text();
    assertThat(dba.rows(made)).isEmpty();
  }

  @Test
  void anIndexThatCameByMigrationIsVerifiedAndNeverDropped() throws InterruptedException {
    String lookUp = "SELECT * FROM orders WHERE customer_id = %d";
    dba.run(Client.ORDERS);
    dba.resetStatistics();
    dba.repeat(30, lookUp);
    assertThat(amaze("recommend", "--budget", "1GB", "--format", "rails").text())
        .contains("customer_id");
    String run = dba.value("SELECT max(run_id) FROM amaze.runs");
    dba.run("CREATE INDEX mine ON orders (customer_id)", "CREATE INDEX other ON orders (placed)");
    String state = "SELECT concat_ws(' ', index_name, state, verdict, run_id) FROM amaze.indexes";

    dba.run("CALL amaze_verify('{\"dry_run\": true}')");
    assertThat(dba.column(state)).isEmpty();
    dba.run("CALL amaze_verify()", "ALTER INDEX mine RENAME TO renamed");
    assertThat(dba.column(state)).containsExactly("mine migrated waiting " + run);
    Days.traffic(dba, 30, lookUp);
    dba.run("CALL amaze_tune('8kB')", "REINDEX INDEX CONCURRENTLY renamed");
    assertThat(dba.column(state)).containsExactly("renamed migrated helped " + run);
    assertThat(dba.value("SELECT verified_pct > 0 AND size_bytes > 0 FROM amaze.indexes"))
        .isEqualTo("t");
    assertThat(dba.value("SELECT owned_bytes FROM amaze.status")).isEqualTo("0");
    assertThat(dba.value("SELECT amaze_report(" + run + ")")).contains("helped");

    Days.pass(dba, 400);
    dba.run(
        "CALL amaze_revert(" + run + ")", "CALL amaze_tune('8kB', '{\"retire_after\": \"1s\"}')");
    assertThat(dba.column(state)).containsExactly("renamed migrated helped " + run);
    dba.run("DROP INDEX renamed", "CALL amaze_verify()");
    assertThat(dba.column(state)).isEmpty();
  }

  @Test
  void aHarmfulIndexThatCameByMigrationIsReportedAndStays() throws InterruptedException {
    // The planner takes the late orders to be spread over the days, and they are the newest.
    dba.run(
        Client.ORDERS,
        "UPDATE orders SET status = 'late', placed = '2030-01-01' WHERE id > 49000",
        "CREATE INDEX own ON orders (status)",
        "ANALYZE orders");
    dba.resetStatistics();
    String oldest = "SELECT * FROM orders WHERE status = 'late' ORDER BY placed LIMIT 1";
    dba.repeat(30, oldest);
    dba.run("CALL amaze_verify()");
    assertThat(dba.advice("'1GB', ARRAY['SELECT * FROM orders WHERE placed = ''2020-02-02''']"))
        .containsExactly("public.orders (placed)");
    dba.run("CREATE INDEX lure ON orders (placed)", "CALL amaze_verify()");
    Days.traffic(dba, 30, oldest);
    dba.run("CALL amaze_verify()");

    assertThat(dba.messages())
        .anyMatch(it -> it.contains("It stays, because amaze has not built it"));
    assertThat(dba.column("SELECT verdict FROM amaze.indexes")).containsExactly("harmed");
    assertThat(dba.value("SELECT to_regclass('lure')")).isEqualTo("lure");
  }

  @Test
  void wrongFlagsAreRefusedAndEmptyAdviceWritesNoFile() {
    dba.run(Client.ORDERS);
    assertThat(
            List.of(
                amaze("unused", "--format", "rails", "--after", "latest"),
                amaze("unused", "--format", "rails", "--output", root.resolve("missing")),
                amaze("unused", "--output", root),
                amaze("check", "--format", "markdown"),
                amaze("recommend", "--budget", "1GB", "--all-databases", "--format", "flyway")))
        .allMatch(outcome -> outcome.exitCode() == 2 && outcome.err().contains("HINT"));

    assertThat(amaze("unused", "--format", "django", "--output", root).text()).isEmpty();
    assertThat(root).isEmptyDirectory();
    dba.run("CREATE INDEX one ON orders (placed)", "CREATE INDEX \"```@two\" ON orders (placed)");
    assertThat(amaze("unused", "--format", "markdown").text())
        .contains(
            "Drop an index of `public.orders`", "sql\nDROP INDEX CONCURRENTLY", "To take it back");
  }

  /** In a schema and on a table and column of odd names, with odd values. */
  private List<String> oddIndexes() {
    Random random = new Random(Long.getLong("amaze.seed", 1));
    List<String> indexes = new ArrayList<>();
    for (int i = 0; i < Integer.getInteger("amaze.draws", 6); i++) {
      String odd =
          random.ints(9, 0, PIECES.size()).mapToObj(PIECES::get).collect(joining("", "x", "" + i));
      String name = Quoting.oneLine(Quoting.name(odd));
      String table = i % 2 == 0 ? name + "." + name : "plain_" + i;
      dba.run("CREATE SCHEMA " + name, "CREATE TABLE %s (%s text)".formatted(table, name));
      indexes.add(
          "CREATE INDEX %s ON %s (%s) WHERE %3$s <> %s"
              .formatted(
                  i % 3 == 0 ? "" : Quoting.oneLine(Quoting.name("i" + odd)),
                  table,
                  name,
                  Quoting.literal(odd)));
    }
    indexes.add(
        "CREATE INDEX ON notes (id) WHERE body <> "
            + Quoting.literal(String.join("", PIECES) + String.join("b", PIECES)));
    return indexes;
  }

  /** Without names for amaze's choice and for partitions, but with those of the odd indexes. */
  private List<String> definitions(boolean withNames) {
    return dba.column(
        """
        SELECT concat_ws(' ', indisvalid, relispartition, obj_description(indexrelid),
                         CASE WHEN NOT relispartition AND (%s OR relname ~ '^(ix|a_name)') THEN relname END,
                         replace(pg_get_indexdef(indexrelid), 'INDEX ' || quote_ident(relname), 'INDEX')) COLLATE "C"
        FROM pg_index JOIN pg_class ON oid = indexrelid
        WHERE indrelid >= 16384 AND relnamespace::regnamespace::text NOT IN ('pg_toast', 'amaze')
          AND relname !~ '^ar_internal' ORDER BY 1"""
            .formatted(withNames));
  }

  /** The lines for Meta.indexes that the migration's comments ask for. */
  private static String declarations(ToolProject project) throws IOException {
    try (Stream<Path> files = Files.list(project.folder())) {
      Path file = files.filter(it -> it.toString().contains("0002_")).findFirst().orElseThrow();
      List<String> found =
          Pattern.compile("will remove it: (\\S+\\(.*?\\))")
              .matcher(Files.readString(file).replace("\n#", ""))
              .results()
              .map(match -> match.group(1))
              .toList();
      assertThat(found).hasSize(4);
      return String.join(", ", found);
    }
  }

  /** The command within this JVM, which saves its start. */
  private Outcome amaze(Object... arguments) {
    return inThisJvm(dba.database(), "postgres", arguments);
  }

  static Outcome inThisJvm(String database, String user, Object... arguments) {
    Map<String, String> server = Cluster.shared().environment();
    String connection =
        "host=%s port=%s user=%s dbname=%s"
            .formatted(server.get("PGHOST"), server.get("PGPORT"), user, database);
    PrintStream realOut = System.out;
    PrintStream realErr = System.err;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    try {
      System.setOut(new PrintStream(out, true, UTF_8));
      System.setErr(new PrintStream(err, true, UTF_8));
      int exitCode =
          Main.commandLine()
              .execute(
                  Stream.concat(Stream.of(arguments), Stream.of(connection))
                      .map(Object::toString)
                      .toArray(String[]::new));
      return new Outcome(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    } finally {
      System.setOut(realOut);
      System.setErr(realErr);
    }
  }
}
