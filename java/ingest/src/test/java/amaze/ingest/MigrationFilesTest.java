package amaze.ingest;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MigrationFilesTest {
  @TempDir private Path folder;

  @Test
  void readsAFolderInTheOrderOfItsVersionsWithoutTheWayDown() throws IOException {
    for (String name :
        List.of("R__a", "V10__a", "V2_1__a", "sub/V2__b", "V2.10__a", "U2__b", ".V1__a")) {
      Files.createDirectories(folder.resolve("sub"));
      Files.writeString(folder.resolve(name + ".sql"), "SELECT '" + name + "'");
    }
    assertThat(sql(MigrationFiles.read(List.of(folder.toString()))))
        .containsExactly(
            "SELECT 'sub/V2__b'",
            "SELECT 'V2_1__a'",
            "SELECT 'V2.10__a'",
            "SELECT 'V10__a'",
            "SELECT 'R__a'");
    assertThat(sql(MigrationFiles.read(List.of(folder + "/V10__a.sql", folder + "/V2_1__a.sql"))))
        .containsExactly("SELECT 'V2_1__a'", "SELECT 'V10__a'");
  }

  @Test
  void readsTheFilesOfOtherTools() throws IOException {
    Files.writeString(folder.resolve("10_a.up.sql"), "\uFEFFSELECT 10;\r\n", UTF_16LE);
    Files.writeString(folder.resolve("10_a.down.sql"), "SELECT -10");
    Files.writeString(
        folder.resolve("9_b.sql"), "-- +goose Up\nSELECT 9;\n-- +goose Down\nSELECT -9;");
    assertThat(sql(MigrationFiles.read(List.of(folder.toString()))))
        .containsExactly("SELECT 9", "SELECT 10");
  }

  @Test
  void refusesAFolderOfCode() throws IOException {
    Files.writeString(folder.resolve("0001_initial.py"), "from django.db import migrations");
    assertThatThrownBy(() -> MigrationFiles.read(List.of(folder.toString())))
        .hasMessageContaining("holds no .sql file");
  }

  @Test
  void readsALogOfRails() throws IOException {
    Path log =
        Files.writeString(
            folder.resolve("development.log"),
            """
            Migrating to AddIndex (20250101000000)
              \u001b[1m\u001b[36mTRANSACTION (0.1ms)\u001b[0m  \u001b[1m\u001b[35mBEGIN\u001b[0m
              ↳ db/migrate/20250101000000_add_index.rb:3:in `change'
               (12.5ms)  CREATE INDEX "a"
                ON "b" ("c") /*application='Shop'*/
            D, [2025-01-01T10:00:00.1 #7] DEBUG -- :   ActiveRecord::SchemaMigration Create (0.3ms)  INSERT INTO m VALUES ($1)  [["version", "1"]]
            """);
    assertThat(located(MigrationFiles.read(List.of(log.toString()))))
        .containsExactly(
            "2 BEGIN", "4 CREATE INDEX \"a\"\n    ON \"b\" (\"c\")", "6 INSERT INTO m VALUES ($1)");
  }

  @Test
  void keepsTogetherWhatTheServerReadsAsOneStatement() {
    String text =
        """
        INFO  [alembic.runtime.migration] Running upgrade a -> b, it's new
        \\echo don't
        CREATE RULE r AS ON INSERT TO t DO (NOTIFY a; NOTIFY b);
        CREATE PROCEDURE p() BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END;
        COPY t FROM stdin;
        it's
        \\.
        -- took (0.5ms)  then
        END;
        """;
    assertThat(located(MigrationFiles.statements("m", text)))
        .containsExactly(
            "3 CREATE RULE r AS ON INSERT TO t DO (NOTIFY a; NOTIFY b)",
            "4 CREATE PROCEDURE p() BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END",
            "5 COPY t FROM stdin",
            "9 END");
    assertThatThrownBy(() -> MigrationFiles.statements("m", "SELECT 1;\r\\ir other.sql"))
        .hasMessageStartingWith("m:2: ");
  }

  @Property(seed = "25")
  void eachStatementKnowsItsLine(@ForAll @Size(max = 30) List<@IntRange(max = 5) Integer> pieces) {
    List<String> kinds = List.of("\n", "\r\n", "-- ;\n", "/* ;\n */", "DO $$;\n$$;", "\\set a 1\n");
    StringBuilder text = new StringBuilder();
    pieces.forEach(kind -> text.append(kinds.get(kind)));
    long line = 1 + text.chars().filter(character -> character == '\n').count();
    assertThat(located(MigrationFiles.statements("m", text + "DROP INDEX a")))
        .last()
        .isEqualTo(line + " DROP INDEX a");
  }

  private static List<String> sql(JsonNode statements) {
    return statements.findValuesAsText("sql");
  }

  private static List<String> located(JsonNode statements) {
    return statements
        .valueStream()
        .map(each -> each.path("line") + " " + each.path("sql").asText())
        .toList();
  }
}
