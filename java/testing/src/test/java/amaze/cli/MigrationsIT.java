package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The event triggers, with migrations that a role without any right on amaze runs. */
class MigrationsIT {
  private static final String SCHEMA =
      """
      CREATE DOMAIN slug AS text CONSTRAINT short_slug CHECK (length(VALUE) < 99);
      CREATE DOMAIN page_slug AS slug;
      CREATE TYPE mood AS ENUM ('calm', 'cross');
      CREATE FUNCTION blanks() RETURNS text LANGUAGE sql IMMUTABLE AS $$SELECT ' '$$;
      CREATE FUNCTION digits(t text) RETURNS text LANGUAGE plpgsql IMMUTABLE AS
        $$BEGIN RETURN translate(t, public.blanks(), ''); END$$;
      CREATE TABLE t (id int, n int, seen timestamp, gone timestamp, code varchar(40), name varchar(40), mood mood, phone text,
                      title text CONSTRAINT short_title CHECK (length(title) < 99), email text, slug page_slug);
      CREATE INDEX own ON t (email);
      INSERT INTO t SELECT g, g, now(), NULL, md5(g::text), g, 'calm', '5 ' || g || '-1', g, g FROM generate_series(1, 2000) g;
      CREATE TABLE p (id int, seen timestamp, phone text) PARTITION BY RANGE (id);
      CREATE TABLE p0 PARTITION OF p DEFAULT;
      INSERT INTO p SELECT id, seen, phone FROM t;
      ANALYZE
      """;
  private static final String BY_PHONE = "by_phone ON t (digits(phone))";
  private static final String REPLACE =
      "CREATE OR REPLACE FUNCTION blanks() RETURNS text LANGUAGE sql IMMUTABLE AS $$SELECT ' -'$$";

  @AutoClose private Client dba;
  @AutoClose private Client application;

  @BeforeEach
  void connect() {
    dba = Client.withAmaze();
    String role = "owner_" + dba.database();
    dba.run(
        "CREATE ROLE " + role + " LOGIN",
        "GRANT CREATE ON SCHEMA public TO " + role,
        "GRANT CREATE ON DATABASE " + dba.database() + " TO " + role);
    application = dba.as(role);
    application.run("CREATE EXTENSION pg_trgm", SCHEMA);
  }

  @Test
  void removesJustTheIndexesThatAMigrationWouldTripOver() {
    Builds.apply(
        dba,
        "by_day ON t ((seen::date))",
        "by_prefix ON t (code text_pattern_ops)",
        "by_mood ON t (id) WHERE mood <> 'calm'",
        "by_n ON t (n) WHERE gone IS NULL",
        "by_name ON t (name)",
        "by_title ON t (title)",
        "by_slug ON t (slug)",
        "by_email ON t (n, email)",
        "by_part ON t USING gin (phone gin_trgm_ops)",
        "p_by_day ON p ((seen::date))",
        BY_PHONE);
    List<String> all = Builds.indexes(dba);
    Map<String, String> removes = new LinkedHashMap<>();
    removes.put("ALTER TABLE t ALTER seen TYPE timestamptz", "by_day");
    removes.put("ALTER TABLE p ALTER seen TYPE timestamptz", "p_by_day");
    removes.put("ALTER TABLE t ALTER code TYPE uuid USING code::uuid", "by_prefix");
    removes.put("DO 'BEGIN ALTER TABLE t ALTER mood TYPE text; END'", "by_mood");
    removes.put("ALTER TABLE t ALTER n TYPE json USING to_json(n)", "by_email by_n");
    removes.put("ALTER TABLE t ALTER name TYPE text", "by_name");
    removes.put(
        "ALTER TABLE t ALTER name TYPE varchar(300); ALTER TABLE t ALTER name TYPE varchar(900)",
        "by_name");
    removes.put("ALTER TABLE t DROP CONSTRAINT short_title", "by_title");
    removes.put("ALTER TABLE t ALTER n TYPE int[] USING ARRAY[n]", "by_email by_n");
    removes.put("ALTER DOMAIN slug DROP CONSTRAINT short_slug", "by_slug");
    removes.put("DROP INDEX own", "by_email");
    removes.put("DROP FUNCTION digits", "by_phone");
    removes.put("DROP FUNCTION digits CASCADE", "by_phone");
    removes.put("DROP EXTENSION pg_trgm", "by_part");
    removes.put("ALTER TABLE t DROP COLUMN gone", "by_n");
    removes.put(
        "ALTER TABLE t ALTER n TYPE bigint, ALTER gone TYPE timestamptz, ALTER code TYPE varchar(80)",
        "");
    removes.put(
        "ALTER TABLE t RENAME title TO heading; ALTER FUNCTION digits RENAME TO figures", "");
    removes.put(
        "CREATE OR REPLACE FUNCTION blanks() RETURNS text LANGUAGE sql IMMUTABLE AS $$SELECT ' '$$",
        "");
    removes.put(
        "DROP FUNCTION IF EXISTS missing; ALTER TABLE IF EXISTS missing ALTER a TYPE int", "");

    removes.forEach(
        (migration, removed) -> {
          dba.run("BEGIN; SET LOCAL ROLE owner_" + dba.database(), migration, "RESET ROLE");
          String journal =
              "SELECT coalesce(string_agg(index_name, ' ' ORDER BY index_name), '') FROM amaze.journal WHERE action = 'removed'";
          assertThat(dba.value(journal)).as(migration).isEqualTo(removed);
          assertThat(
                  dba.value(
                      journal.replace(
                          "journal WHERE action = 'removed'", "builds WHERE state = 'gone'")))
              .isEqualTo(removed);
          assertThat(Builds.indexes(dba))
              .as(migration)
              .noneMatch(List.of(removed.split(" "))::contains);
          dba.run("ROLLBACK");
        });

    assertThat(Builds.indexes(dba)).isEqualTo(all);
  }

  @Test
  void aCopyOnADetachedPartitionOrANewTableIsNotInTheWay() {
    Builds.apply(dba, "p_by_day ON p ((seen::date))", "by_day ON t ((seen::date))");

    application.run(
        "ALTER TABLE p DETACH PARTITION p0",
        "ALTER TABLE p0 ALTER seen TYPE timestamptz",
        "CREATE TABLE t_new (LIKE t INCLUDING ALL)",
        "ALTER TABLE t_new ALTER seen TYPE timestamptz");

    assertThat(Builds.indexes(dba)).containsExactly("by_day", "own", "p_by_day", "t_new_email_idx");
    assertThat(dba.column("SELECT state FROM amaze.builds")).containsExactly("live", "live");
  }

  @Test
  void aReplacedFunctionTakesItsIndexOutWithoutLockingTheTable() {
    Builds.apply(dba, BY_PHONE, "p_by_phone ON p (digits(phone))");
    dba.run(
        "SET enable_seqscan = off",
        "SET lock_timeout = '2s'",
        "PREPARE find AS SELECT count(*) FROM t WHERE digits(phone) = '571'");
    assertThat(dba.value("EXECUTE find")).isEqualTo("0");

    application.run("BEGIN", REPLACE);
    dba.run("INSERT INTO t (id) VALUES (0)");
    application.run("COMMIT");

    assertThat(dba.value("EXECUTE find")).isEqualTo("1");
    assertThat(Builds.indexes(dba)).containsExactly("own");
    assertThat(dba.rows("TABLE amaze.indexes")).isEmpty();
  }

  @Test
  void aReaderDelaysTheDropAndNotTheMigration() {
    Builds.apply(dba, BY_PHONE);
    dba.run("BEGIN", "SELECT count(*) FROM t");

    application.run("SET statement_timeout = '5s'", REPLACE, "SET enable_seqscan = off");

    assertThat(application.value("SELECT count(*) FROM t WHERE digits(phone) = '571'"))
        .isEqualTo("1");
    dba.run("COMMIT", "CALL amaze_verify()");
    assertThat(Builds.indexes(dba)).containsExactly("own");
  }

  @Test
  void aTuningRunFindsAFunctionThatWasReplacedUnseen() {
    Builds.apply(dba, BY_PHONE);
    dba.run("ALTER EVENT TRIGGER amaze_after_function_change DISABLE");
    application.run(REPLACE);

    dba.run("CALL amaze_tune('1GB')");

    assertThat(dba.column("SELECT fate FROM amaze.builds WHERE state = 'gone'"))
        .containsExactly("unsafe");
  }

  @Test
  void neverFailsTheCommandAndDoesNothingForAStranger() {
    Builds.apply(dba, "by_day ON t ((seen::date))", BY_PHONE);
    dba.run("CREATE ROLE stranger_" + dba.database() + " LOGIN", "BEGIN", "SELECT count(*) FROM t");
    try (Client stranger = dba.as("stranger_" + dba.database())) {
      stranger.run("SET statement_timeout = '3s'");
      assertThat(stranger.error("ALTER TABLE t ALTER seen TYPE timestamptz").getSQLState())
          .isEqualTo("42501");
      assertThat(stranger.error("DROP FUNCTION digits").getSQLState()).isEqualTo("42501");
    }
    dba.run("COMMIT", "ALTER TABLE amaze.journal ADD CHECK (false) NOT VALID");

    application.run("ALTER TABLE t ALTER seen TYPE timestamptz");
    assertThat(application.messages().toString()).contains("could not record");

    dba.run("ALTER VIEW amaze.build_members RENAME TO broken");
    application.run(
        "ALTER TABLE t ALTER n TYPE bigint", REPLACE, "DROP INDEX own", "DROP FUNCTION blanks");
    assertThat(application.messages().toString()).contains("could not check");
  }

  @Test
  void anUnfinishedBuildIsNotInTheWayEither() throws InterruptedException {
    String run = Builds.runOf(dba, "by_day ON t ((seen::date))");
    try (Client reader = dba.as("postgres")) {
      reader.run("BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT 1");
      CompletableFuture<String> apply = Builds.inBackground(dba, "CALL amaze_apply(" + run + ")");
      Await.until(60, () -> Builds.indexes(application).toString().contains("INVALID"));

      application.run("ALTER TABLE t ALTER seen TYPE timestamptz");

      reader.run("COMMIT");
      assertThat(apply.join()).contains("1 failed");
    }
    assertThat(Builds.indexes(dba)).containsExactly("own");
  }
}
