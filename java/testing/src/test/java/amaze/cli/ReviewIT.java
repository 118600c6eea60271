package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import amaze.cli.connect.JdbcHost;
import amaze.command.Result;
import amaze.ingest.MigrationFiles;
import amaze.ingest.Sources;
import amaze.snapshot.SnapshotFile;
import amaze.spi.EventListener;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each review loads a snapshot, so each holds many cases that do not touch one another. */
class ReviewIT implements EventListener {
  private static Client scratch;

  @TempDir private Path folder;
  private final List<String> warnings = new ArrayList<>();

  @BeforeAll
  static void createScratchDatabase() {
    scratch = Client.ofEmptyDatabase(Cluster.shared());
  }

  @AfterAll
  static void disconnect() {
    scratch.close();
  }

  @Test
  void findsWhatBecomesSlowerAlsoBehindADroppedOrRenamedColumn() throws IOException {
    List<ObjectNode> found =
        review(
            """
            DO $$ BEGIN EXECUTE 'DROP INDEX customers_' || 'email'; END $$;
            DROP INDEX orders_customer, orders_held, events_order;
            ALTER TABLE orders DROP COLUMN old;
            DROP INDEX orders_shop;
            ALTER TABLE customers RENAME phone TO mobile;
            DROP INDEX customers_phone;
            ALTER TABLE orders ALTER seller TYPE numeric;
            ALTER TABLE visits RENAME TO old_visits;
            CREATE TABLE visits (LIKE old_visits);
            INSERT INTO visits TABLE old_visits;
            DROP TABLE old_visits;
            """,
            "");

    assertThat(queries(found, "slower_statement"))
        .hasSize(8)
        .anyMatch(sql -> sql.contains("email = $1"))
        .anyMatch(sql -> sql.contains("foreign key orders_customer_id_fkey"))
        .anyMatch(sql -> sql.contains("status = $1"))
        .anyMatch(sql -> sql.contains("FROM events"))
        .anyMatch(sql -> sql.contains("shop_id = $1"))
        .anyMatch(sql -> sql.contains("phone = $1"))
        .anyMatch(sql -> sql.contains("c.vat = o.seller"))
        .anyMatch(sql -> sql.contains("FROM visits"));
    assertThat(cures(found))
        .contains("ON public.customers (email)", "ON public.orders (customer_id)");
    assertThat(warnings)
        .singleElement()
        .asString()
        .contains("2 statements of production will fail");
  }

  @Test
  void findsEachBuildThatBlocksAndEachIndexThatIsNoGood() throws IOException {
    List<ObjectNode> found =
        review(
            """
            CREATE INDEX by_total ON orders (total);
            ALTER TABLE customers ADD CONSTRAINT one_name UNIQUE (name);
            ALTER TABLE visits ADD PRIMARY KEY (id);
            ALTER TABLE orders ADD EXCLUDE (coupon WITH =, id WITH =);
            REINDEX (VERBOSE) INDEX events_order;
            ALTER TABLE visits ALTER id TYPE bigint;
            CREATE INDEX by_kind ON events (kind);
            DO $$ BEGIN CREATE UNIQUE INDEX in_block ON customers (id, city); END $$;
            VACUUM FULL visits;
            SELECT 'CREATE UNIQUE INDEX generated ON orders (seller, id)' \\gexec
            ALTER TABLE customers ALTER code TYPE varchar(20) COLLATE "POSIX";
            CREATE INDEX CONCURRENTLY prefix ON orders (shop_id);
            CREATE INDEX CONCURRENTLY twin ON customers (email);
            CREATE UNIQUE INDEX CONCURRENTLY second_key ON orders (id);
            CREATE INDEX CONCURRENTLY wide ON customers (bio);
            CREATE INDEX CONCURRENTLY casts ON orders (((data ->> 'n')::int));
            """,
            "");

    assertThat(column(found, "blocking_build", "location"))
        .containsExactly(
            "m.sql:1",
            "m.sql:2",
            "m.sql:3",
            "m.sql:4",
            "m.sql:5",
            "m.sql:6",
            "m.sql:7",
            "m.sql:8",
            "m.sql:9",
            "m.sql:10",
            "m.sql:11");
    assertThat(column(found, "blocking_build", "reason").get(1))
        .contains("blocks reads and writes");
    assertThat(column(found, "redundant_index", "index_name"))
        .containsExactly("prefix", "twin", "second_key");
    assertThat(column(found, "hazardous_index", "index_name")).containsExactly("wide", "casts");
    assertThat(column(found, "unused_index", "index_name"))
        .containsExactly("by_kind", "wide", "casts");
    assertThat(queries(found, "slower_statement")).isEmpty();
  }

  @Test
  void passesWhatIsHarmless() throws IOException {
    List<ObjectNode> found =
        review(
            """
            \\set ON_ERROR_STOP on
            SET lock_timeout = '1s';
            SET ROLE migrator;
            BEGIN;
            DROP INDEX customers_code;
            ROLLBACK;
            CREATE INDEX CONCURRENTLY by_email ON customers (email);
            DROP INDEX CONCURRENTLY customers_email;
            REINDEX TABLE CONCURRENTLY orders;
            BEGIN;
            ALTER TABLE customers ALTER code TYPE text, ADD nickname varchar(30) DEFAULT 'none', ADD tier varchar(10);
            ALTER TABLE orders RENAME total TO amount;
            ALTER TABLE orders DROP old, ADD tag_id int REFERENCES tags;
            ALTER TABLE visits RENAME TO page_views;
            CREATE TABLE links (id serial PRIMARY KEY, a int REFERENCES tags, b int, note text, UNIQUE (a, b));
            CREATE INDEX ON links (a);
            CREATE INDEX ON links (note);
            CREATE INDEX ON tags (label);
            INSERT INTO links (a) VALUES (7);
            UPDATE customers SET tier = level WHERE city = 'Ulm';
            DO $$ BEGIN INSERT INTO links (a) VALUES (7); END $$;
            CREATE TEMP TABLE work (id int) ON COMMIT DROP;
            CREATE FUNCTION twice(int) RETURNS int LANGUAGE sql BEGIN ATOMIC SELECT CASE WHEN true THEN 2 * $1 END; END;
            CREATE EXTENSION IF NOT EXISTS pg_trgm;
            GRANT SELECT ON links TO app;
            ALTER TABLE links DISABLE TRIGGER ALL;
            ALTER TABLE links OWNER TO app;
            COMMIT;
            CREATE INDEX CONCURRENTLY ON customers (tier);
            ALTER TABLE customers DROP level;
            ALTER TABLE customers RENAME tier TO level;
            CREATE INDEX CONCURRENTLY ON orders (amount);
            CREATE INDEX CONCURRENTLY ON orders (tag_id);
            CREATE INDEX CONCURRENTLY ON orders (coupon) WHERE status = 'returned';
            CREATE INDEX CONCURRENTLY ON customers (name);
            CREATE INDEX CONCURRENTLY ON customers (name text_pattern_ops);
            CREATE UNIQUE INDEX CONCURRENTLY one_bio ON customers (bio);
            ALTER TABLE customers ADD UNIQUE USING INDEX one_bio;
            CREATE UNIQUE INDEX CONCURRENTLY ON events_1 (id, at);
            CREATE UNIQUE INDEX CONCURRENTLY ON events_2 (id, at);
            CREATE UNIQUE INDEX ON events (id, at);
            CREATE INDEX CONCURRENTLY ON orders (placed);
            VACUUM (ANALYZE) orders;
            DO $$ BEGIN IF NOT EXISTS (SELECT FROM pg_class WHERE relname = 'x') THEN CREATE TABLE x (); END IF; END $$;
            DO $$ BEGIN IF EXISTS (SELECT FROM orders) THEN DROP INDEX orders_shop; END IF; END $$;
            """,
            harmlessTests());

    assertThat(found).isEmpty();
    assertThat(warnings).hasSize(3).first().asString().startsWith("m.sql:21 is not reviewed");
    assertThat(warnings.get(1)).startsWith("m.sql:45 has run on empty tables");
  }

  private static String harmlessTests() {
    return log(
        "SAVEPOINT s1",
        "CREATE TABLE fixtures (id int)",
        "SELECT relname FROM pg_catalog.pg_class WHERE relkind = 'r'",
        "TRUNCATE orders CASCADE",
        "DELETE FROM customers",
        "UPDATE customers SET tier = level WHERE city = 'Ulm'",
        "SELECT count(*) FROM orders",
        "SELECT sum(amount) FROM orders WHERE placed > '2001-01-01' GROUP BY seller",
        "SELECT * FROM orders ORDER BY id LIMIT 5",
        "SELECT * FROM orders WHERE status = 'returned' AND coupon = 1",
        "SELECT * FROM customers WHERE name = 'Ann'",
        "SELECT * FROM links WHERE b = 1",
        "SELECT * FROM page_views WHERE day > now() - interval '11 months'",
        "SELECT * FROM page_views WHERE day < '" + LocalDate.now().minusDays(2) + "'",
        "SELECT * FROM page_views WHERE outcome = 'served'",
        "SELECT * FROM tags WHERE label LIKE '%a'");
  }

  @Test
  void givesANewStatementTheIndexWithWhichTheReviewPasses() throws IOException {
    String tests =
        log(
            "SELECT \"orders\".\"id\", coupon FROM \"orders\" WHERE total = 1 /* a new field */",
            "SELECT * FROM orders WHERE coupon = 1",
            "SELECT * FROM orders WHERE coupon = 2",
            "SELECT * FROM orders WHERE gift = 2 ORDER BY id LIMIT 1",
            "SELECT * FROM customers WHERE city LIKE 'Ul%'",
            "SELECT * FROM customers WHERE upper(name::text) = upper('Ann')",
            "SELECT * FROM customers WHERE bio = 'x'",
            "SELECT * FROM visits WHERE outcome = 'served'",
            "SELECT * FROM visits WHERE outcome = 'failed'",
            "SELECT * FROM visits WHERE agent = 'man'",
            "SELECT * FROM visits WHERE day > '" + LocalDate.now().minusDays(2) + "'",
            "UPDATE events SET id = 0 WHERE kind IN (1, 2)");
    String migration = "ALTER TABLE orders ADD gift int;\n";

    List<ObjectNode> found = review(migration, tests);

    assertThat(found)
        .allMatch(
            row -> row.path("kind").asText().equals("missing_index") && row.hasNonNull("ddl"));
    assertThat(queries(found, "missing_index"))
        .hasSize(9)
        .contains(
            "SELECT * FROM orders WHERE coupon = $1",
            "SELECT * FROM visits WHERE outcome = 'failed'")
        .noneMatch(sql -> sql.contains("total"));
    assertThat(column(found, "missing_index", "reason"))
        .filteredOn(reason -> reason.startsWith("Most rows"))
        .singleElement()
        .asString()
        .contains("the same agent");
    assertThat(review(migration + cures(found), tests)).isEmpty();
  }

  @Test
  void namesTheLineThatFailsAndRunsNothingAsASuperuser() {
    assertThatThrownBy(
            () ->
                review(
                    "\uFEFFSELECT 1;\r\n\r\nDO $$ BEGIN\r\nRESET ROLE; CREATE ROLE intruder; END $$;\r\nDROP INDEX nothing;",
                    ""))
        .hasMessageContaining("the migration fails at m.sql:5: index \"nothing\" does not exist");
    assertThat(warnings).singleElement().asString().startsWith("m.sql:3 is not reviewed");
    assertThatThrownBy(() -> review("CREATE INDEX CONCURRENTLY ON events (kind)", ""))
        .hasMessageContaining(
            "m.sql:1: cannot create an index on a partitioned table concurrently");
    assertThat(scratch.column("SELECT 1 FROM pg_roles WHERE rolname = 'intruder'")).isEmpty();
  }

  @Test
  void theCommandPrintsTheCureAndKeepsAcceptedFindingsQuiet() throws IOException {
    Path accepted = Files.writeString(folder.resolve("accepted"), "# ours\r\n");
    Path file =
        Files.writeString(
            folder.resolve("V1__a.sql"),
            "DROP INDEX customers_email; CREATE INDEX ON orders (old);");
    String[] review = {
      "review",
      scratch.database(),
      "--snapshot=" + Shop.snapshot(),
      "--migration=" + file,
      "--accepted=" + accepted
    };

    Outcome first = amaze(review, "--accept", "--format=rails");
    Files.writeString(
        file,
        "\n-- moved\nCREATE INDEX ON orders (old);\nDROP INDEX customers_email, customers_code;");
    Outcome second = amaze(review);

    assertThat(first.text()).contains("add_index", "email", "algorithm: :concurrently");
    assertThat(first.err()).contains("leaves out 2 findings", "added 3 findings to");
    assertThat(Files.readAllLines(accepted)).hasSize(4).startsWith("# ours");
    assertThat(second.exitCode()).isEqualTo(3);
    assertThat(second.err()).contains("1 finding, and 3 accepted");
    assertThat(second.out())
        .startsWith("Slower statement: public.customers")
        .contains("code = $1", "no longer through the index customers_code");
  }

  @Override
  public void progress(String phase, int done, int total) {}

  @Override
  public void notice(String message, @Nullable String hint) {}

  @Override
  public void warning(String message, @Nullable String hint) {
    warnings.add(message);
  }

  private static Outcome amaze(String[] arguments, String... more) {
    List<String> all = new ArrayList<>(List.of(arguments));
    all.addAll(List.of(more));
    return Cluster.shared().amaze("postgres", all.toArray(String[]::new));
  }

  private static String log(String... statements) {
    return List.of(statements).stream()
        .map(
            sql ->
                "2025-01-01 10:00:00.000 UTC [7] ci@test_shop LOG:  duration: 0.011 ms  statement: "
                    + sql
                    + "\n")
        .collect(Collectors.joining());
  }

  private List<ObjectNode> review(String migration, String log) throws IOException {
    ObjectNode request =
        Json.object().put("command", "review").set("snapshot", SnapshotFile.read(Shop.snapshot()));
    ObjectNode arguments = request.putObject("arguments");
    Path file = Files.writeString(folder.resolve("m.sql"), migration);
    arguments.set("migration", MigrationFiles.read(List.of(file.toString())));
    arguments.get("migration").forEach(step -> ((ObjectNode) step).put("file", "m.sql"));
    if (!log.isEmpty()) {
      Path logged = Files.writeString(folder.resolve("tests.log"), log);
      arguments.set("statements", Sources.read(List.of(logged.toString()), this).statements());
    }
    return JdbcHost.execute(request, login -> connect(), this).rows();
  }

  private static Connection connect() {
    try {
      return Cluster.shared().connectWithBinding(scratch.database(), "postgres");
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private static String cures(List<ObjectNode> findings) {
    return Format.SQL.render(
        new Result(List.of(), new ReviewSubcommand().advice(new Result(List.of(), findings))));
  }

  private static List<String> queries(List<ObjectNode> findings, String kind) {
    return column(findings, kind, "query");
  }

  private static List<String> column(List<ObjectNode> findings, String kind, String name) {
    return findings.stream()
        .filter(row -> row.path("kind").asText().equals(kind))
        .map(row -> row.path(name).asText())
        .toList();
  }
}
