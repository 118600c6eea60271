package amaze.cli;

import static amaze.cli.Hidings.usesIndex;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.apply.HiddenIndexes;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** With amaze preloaded, a hidden index is in no plan of the statements that it is hidden from. */
class HidingIT {
  private static final String LOOKUP = "SELECT note FROM orders WHERE customer_id = 7";
  private static final String OTHER = "SELECT status FROM orders WHERE customer_id = 7";
  private static final String HIDDEN = "SELECT index_name FROM amaze.hidden_indexes";

  @AutoClose
  private static final Cluster CLUSTER =
      new Cluster(
          Hidings.PRELOAD,
          "pg_stat_statements.track=all",
          "autovacuum=off",
          "max_parallel_workers_per_gather=0");

  @AutoClose private final Client dba = Client.ofEmptyDatabase(CLUSTER);
  @AutoClose private final Client app = dba.as("postgres");
  private final Hidings hidings = new Hidings(CLUSTER, dba);

  @BeforeEach
  void createOrders() {
    dba.run(Client.ORDERS);
    // The application's session is older than the extension.
    app.run("PREPARE lookup AS " + LOOKUP, "EXECUTE lookup");
    dba.createExtension();
  }

  @Test
  void isHiddenFromBeforeItsBuildUntilItIsShownAndCachedPlansFollow() {
    hidings.begin("orders");
    hidings.hide();
    assertThat(dba.column(HIDDEN)).containsExactly("by_customer");
    dba.run("CREATE INDEX CONCURRENTLY " + Hidings.WORK_NAME + "_1 ON orders (customer_id)");
    assertThat(usesIndex(app, "EXECUTE lookup")).isFalse();
    dba.run("ALTER INDEX " + Hidings.WORK_NAME + "_1 RENAME TO by_customer");
    hidings.finish();
    assertThat(usesIndex(app, "EXECUTE lookup")).isFalse();
    assertThat(usesIndex(app, "SELECT * FROM orders WHERE id = 7")).isTrue();
    assertThat(hidings.ask(HiddenIndexes::isHidden)).isTrue();
    assertThat(
            dba.value(
                "SELECT detail FROM amaze_check() WHERE prerequisite = 'hidden indexes' AND ok"))
        .isEqualTo("amaze hides by_customer from all statements");
    app.run("INSERT INTO orders VALUES (0, 7, 1, '2020-01-01', 'new')");
    List<String> found = app.column("EXECUTE lookup");

    // Neither change waits for a transaction that uses the table.
    try (Client writer = dba.as("postgres")) {
      writer.run("BEGIN", "UPDATE orders SET note = '' WHERE id = 1");
      hidings.show();
      assertThat(usesIndex(app, "EXECUTE lookup")).isTrue();
      assertThat(app.column("EXECUTE lookup")).containsExactlyInAnyOrderElementsOf(found);
      assertThat(dba.column(HIDDEN)).isEmpty();
      hidings.hide();
      assertThat(usesIndex(app, "EXECUTE lookup")).isFalse();
    }
    dba.run("DROP EXTENSION amaze");
    assertThat(usesIndex(app, "EXECUTE lookup")).isTrue();
  }

  @Test
  void followsARenameAndAReindexButNotALaterIndexOfItsName() throws InterruptedException {
    hidings.build();
    hidings.hide();
    dba.run("ALTER INDEX by_customer RENAME TO renamed", "ALTER TABLE orders RENAME TO sales");
    String lookup = LOOKUP.replace("orders", "sales");
    assertThat(usesIndex(app, lookup)).isFalse();
    assertThat(dba.column(HIDDEN)).containsExactly("renamed");

    // This transaction begins before the swap, and plans again after it.
    try (Client blocker = dba.as("postgres")) {
      blocker.run("BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT 1");
      var reindex = Builds.inBackground(dba, "REINDEX INDEX CONCURRENTLY renamed");
      awaitPhase(blocker, "waiting for old snapshots");
      app.run("BEGIN");
      assertThat(usesIndex(app, lookup)).isFalse();
      blocker.run("COMMIT");
      awaitPhase(blocker, "waiting for readers before marking dead");
      assertThat(usesIndex(app, lookup)).isFalse();
      app.run("COMMIT");
      assertThat(reindex.join()).isEmpty();
    }
    assertThat(usesIndex(app, lookup)).isFalse();

    dba.run("DROP INDEX renamed", "CREATE INDEX renamed ON sales (customer_id)");
    assertThat(usesIndex(app, lookup)).isTrue();
    assertThat(dba.column(HIDDEN)).isEmpty();
    dba.run("UPDATE amaze.builds SET state = 'gone'");
    hidings.change((hidden, build) -> hidden.reconcile());
    assertThat(dba.rows("TABLE amaze.hidings")).isEmpty();
  }

  @Test
  void hidesTheIndexesOfAllPartitionsAndOfLaterOnes() {
    dba.run(
        "CREATE TABLE parts (LIKE orders) PARTITION BY RANGE (id)",
        "CREATE TABLE low PARTITION OF parts FOR VALUES FROM (0) TO (25000) PARTITION BY HASH (id)",
        "CREATE TABLE leaf PARTITION OF low FOR VALUES WITH (MODULUS 1, REMAINDER 0)",
        "INSERT INTO parts SELECT * FROM orders WHERE id < 25000",
        "ANALYZE parts");
    hidings.begin("parts");
    hidings.hide();
    dba.run("CREATE INDEX CONCURRENTLY " + Hidings.WORK_NAME + "_1 ON leaf (customer_id)");
    assertThat(usesIndex(app, LOOKUP.replace("orders", "parts"))).isFalse();
    dba.run(
        "CREATE INDEX by_customer ON parts (customer_id)",
        "ALTER INDEX " + Hidings.WORK_NAME + "_1 RENAME TO leaf_customer");
    hidings.finish();
    dba.run(
        "CREATE TABLE high PARTITION OF parts FOR VALUES FROM (25000) TO (60000)",
        "INSERT INTO parts SELECT * FROM orders WHERE id >= 25000",
        "ANALYZE parts");

    List<String> lookups =
        List.of("parts", "leaf", "high").stream()
            .map(each -> LOOKUP.replace("orders", each))
            .toList();
    assertThat(lookups).noneMatch(sql -> usesIndex(app, sql));
    hidings.show();
    assertThat(lookups).allMatch(sql -> usesIndex(app, sql));
  }

  @Test
  void isHiddenFromOneStatementWhetherPreparedNestedOrInASubquery() {
    String subquery = "SELECT (SELECT max(customer_id) FROM orders) + 1";
    dba.run(
        "CREATE FUNCTION placed_by(wanted int) RETURNS date LANGUAGE plpgsql AS"
            + " 'BEGIN RETURN (SELECT min(placed) FROM orders WHERE customer_id = wanted); END'");
    app.run(
        "SET plan_cache_mode = force_generic_plan",
        "PREPARE shops (int) AS SELECT shop_id FROM orders WHERE customer_id = $1",
        "EXECUTE shops (7)",
        "SELECT placed_by(7)",
        subquery);
    hidings.build();
    assertThat(usesIndex(app, "EXECUTE shops (7)")).isTrue();
    assertThat(usesIndex(app, subquery)).isTrue();
    assertThat(scansOf("SELECT placed_by(7)")).isPositive();

    hidings.hideFrom("%SELECT shop_id%");
    hidings.hideFrom("%(SELECT min(placed) FROM orders WHERE customer_id = wanted)");
    hidings.hideFrom("SELECT (SELECT max%");

    assertThat(usesIndex(app, "EXECUTE shops (7)")).isFalse();
    assertThat(usesIndex(app, subquery)).isFalse();
    assertThat(scansOf("SELECT placed_by(7)")).isZero();
    assertThat(usesIndex(app, OTHER)).isTrue();
    assertThat(
            dba.column(
                "SELECT reason FROM amaze.hidden_indexes WHERE in_effect AND hidden_at <= now()"))
        .containsExactly("it was slower", "it was slower", "it was slower");

    hidings.change(
        (hidden, build) -> hidden.showTo(build, hidden.all().get(0).queryId().orElseThrow()));
    assertThat(usesIndex(app, "EXECUTE shops (7)")).isTrue();
    assertThat(usesIndex(app, subquery)).isFalse();
  }

  @Test
  void amazePlansAStatementWithTheIndexesThatItSees() {
    hidings.build();
    dba.resetStatistics();
    app.run(
        "PREPARE notes (int) AS SELECT note FROM orders WHERE customer_id = $1",
        "EXECUTE notes (7)",
        OTHER);
    hidings.hideFrom("%SELECT note FROM%");

    dba.run("SELECT FROM amaze_evaluate(ARRAY['CREATE INDEX ON orders (placed)'])");

    assertThat(
            dba.column(
                "SELECT cost_before < 100 FROM amaze.run_statements WHERE query LIKE '%orders%' ORDER BY query LIKE '%note%'"))
        .containsExactly("t", "f");
  }

  @Test
  void aSuperusersSessionChoosesItsOwnIndexesAndAnOrdinaryRoleCannot() {
    hidings.build();
    long index = Long.parseLong(dba.value("SELECT 'by_customer'::regclass::oid"));
    dba.run("PREPARE lookup AS " + LOOKUP, "EXECUTE lookup");
    set(HiddenIndexes.settings(List.of(), List.of(1L, index), OptionalLong.empty()));
    assertThat(usesIndex(dba, "EXECUTE lookup")).isFalse();
    assertThat(usesIndex(app, LOOKUP)).isTrue();
    hidings.hide();
    set(HiddenIndexes.settings(List.of(index), List.of(), OptionalLong.empty()));
    assertThat(usesIndex(dba, "EXECUTE lookup")).isTrue();
    assertThat(dba.error("SET amaze.show_indexes = 'by_customer'").getDetail()).contains("OIDs");

    String role = "owner_" + dba.database();
    dba.run("CREATE ROLE " + role + " LOGIN", "GRANT SELECT ON orders TO " + role);
    try (Client ordinary = dba.as(role)) {
      assertThat(usesIndex(ordinary, LOOKUP)).isFalse();
      dba.run(
          "GRANT USAGE ON SCHEMA amaze TO " + role,
          "GRANT ALL ON ALL TABLES IN SCHEMA amaze TO " + role);
      for (String sql :
          List.of(
              "SET amaze.show_indexes = '" + index + "'",
              "UPDATE amaze.hidings SET queryid = 1",
              "TRUNCATE amaze.hidings")) {
        assertThat(ordinary.error(sql).getSQLState()).as(sql).isEqualTo("42501");
      }
    }
  }

  @Test
  void neverHidesAnIndexThatEnforcesAConstraint() {
    dba.run(
        "CREATE TABLE slots AS SELECT g AS id, int4range(g, g + 1) AS span FROM generate_series(1, 5000) g",
        "CREATE UNIQUE INDEX by_customer ON slots (id)",
        "ALTER TABLE slots ADD CONSTRAINT apart EXCLUDE USING gist (span WITH &&)",
        "COMMENT ON INDEX apart IS " + Hidings.COMMENT,
        "ANALYZE slots");
    hidings.begin("slots");
    hidings.finish();
    hidings.hide();

    assertThat(usesIndex(app, "SELECT * FROM slots WHERE id = 7")).isTrue();
    assertThat(usesIndex(app, "SELECT * FROM slots WHERE span && '[7,8)'")).isTrue();
    assertThat(app.rows("INSERT INTO slots VALUES (7) ON CONFLICT (id) DO NOTHING RETURNING id"))
        .isEmpty();
    assertThat(dba.column("SELECT in_effect FROM amaze.hidden_indexes")).containsOnly("f");
  }

  @Test
  void neitherALockOnItsTableNorAnOldSnapshotGetsInAStatementsWay() {
    hidings.build();
    app.run("BEGIN ISOLATION LEVEL SERIALIZABLE", "SELECT 1");
    hidings.hide();
    assertThat(usesIndex(app, LOOKUP)).isFalse();
    assertThat(dba.rows("SELECT FROM pg_locks WHERE relation = 'amaze.hidings'::regclass"))
        .isEmpty();
    app.run("COMMIT");

    dba.run("CREATE INDEX ON orders (placed)", "BEGIN", "LOCK TABLE amaze.hidings");
    assertThat(usesIndex(app, LOOKUP)).isFalse();
    try (Client late = dba.as("postgres")) {
      late.run("SET lock_timeout = 1", "PREPARE lookup AS " + LOOKUP);
      assertThat(late.rows("EXECUTE lookup")).hasSize(11);
      assertThat(usesIndex(late, LOOKUP)).isFalse();
      assertThat(usesIndex(late, "SELECT * FROM orders WHERE placed = '2020-02-02'")).isTrue();
      dba.run("SELECT txid_current()", "COMMIT");
      assertThat(usesIndex(late, "EXECUTE lookup")).isFalse();
    }
  }

  @Test
  void aShownIndexReturnsToTheCachedPlansOfABackendThatWasLockedOut() {
    hidings.build();
    dba.run("BEGIN", "LOCK TABLE amaze.hidings");
    try (Client late = dba.as("postgres")) {
      late.run("PREPARE lookup AS " + LOOKUP);
      assertThat(usesIndex(late, "EXECUTE lookup")).isFalse();
      dba.run("COMMIT");
      assertThat(usesIndex(late, "EXECUTE lookup")).isTrue();
    }
  }

  @Test
  void aFingerprintIgnoresValuesAndRepetitions() {
    String select = "SELECT * FROM orders WHERE %s AND shop_id > 3";
    long plain = hidings.fingerprint(select.formatted("customer_id = 7"));
    dba.run("ALTER TABLE orders ADD later int");
    String many =
        IntStream.range(0, 300).mapToObj("(%d, 1)"::formatted).collect(Collectors.joining(","));

    assertThat(
            List.of(
                "customer_id IN (1, 2, 5000000000)",
                "customer_id = ANY (ARRAY[1, 2])",
                "(customer_id = 1 OR customer_id = 2 OR customer_id = 3)",
                "customer_id = (SELECT length(current_user))"))
        .allMatch(condition -> hidings.fingerprint(select.formatted(condition)) == plain);
    for (List<String> pair :
        List.of(
            List.of("customer_id IN (VALUES (1))", "customer_id IN (VALUES (1), (2))"),
            List.of("(id, customer_id) IN ((1, 1))", "(id, customer_id) IN (" + many + ")"))) {
      assertThat(hidings.fingerprint(select.formatted(pair.get(0))))
          .isEqualTo(hidings.fingerprint(select.formatted(pair.get(1))));
    }
  }

  @Test
  void aFingerprintOutlastsANewColumn() {
    String star = LOOKUP.replace("note", "*");
    String nested = "SELECT * FROM (" + star + " LIMIT 5) AS latest";
    List<Long> before = Stream.of(star, nested, LOOKUP).map(hidings::fingerprint).toList();
    dba.run("ALTER TABLE orders ADD later int");

    assertThat(
            Stream.of(star, nested, LOOKUP.replace("note", "note, later"))
                .map(hidings::fingerprint))
        .containsExactlyElementsOf(before);
  }

  @Test
  void aFingerprintTellsStatementsApart() {
    assertThat(
            Stream.of(
                    LOOKUP,
                    LOOKUP.replace("note", "max(note)"),
                    LOOKUP.replace("=", "<"),
                    LOOKUP.replace("customer_id", "abs(customer_id)"),
                    LOOKUP + " AND shop_id = 1",
                    LOOKUP + " OR shop_id = 1",
                    LOOKUP + " ORDER BY id",
                    LOOKUP + " ORDER BY id DESC",
                    LOOKUP + " ORDER BY id LIMIT 1",
                    LOOKUP + " GROUP BY note",
                    "DELETE FROM orders WHERE customer_id = 7")
                .map(hidings::fingerprint))
        .doesNotHaveDuplicates();
  }

  /** Stored fingerprints must outlast an update of amaze and an upgrade of PostgreSQL. */
  @Test
  void aFingerprintIsTheSameInEveryVersion() {
    dba.run("CREATE VIEW recent AS SELECT id, shop_id FROM orders WHERE placed > now()");
    assertThat(
            hidings.fingerprint(
                "WITH w AS (SELECT shop_id, count(*) FROM recent GROUP BY 1 HAVING shop_id > 1)"
                    + " SELECT * FROM w JOIN orders o USING (shop_id) WHERE NOT EXISTS"
                    + " (SELECT FROM orders WHERE id = o.id UNION SELECT) ORDER BY lower(note) LIMIT 3"))
        .isEqualTo(-8651752824439678521L);
  }

  @Test
  void ignoresATableOfThatNameWhichIsNotTheExtensions() {
    hidings.build();
    hidings.hide();
    dba.run(
        "CREATE TABLE hidings AS TABLE amaze.hidings",
        "DROP EXTENSION amaze",
        "CREATE SCHEMA amaze",
        "ALTER TABLE hidings SET SCHEMA amaze");
    assertThat(usesIndex(app, LOOKUP)).isTrue();
  }

  private void set(Map<String, String> settings) {
    settings.forEach((name, value) -> dba.run("SET " + name + " = '" + value + "'"));
  }

  private long scansOf(String sql) {
    String scans = "SELECT pg_stat_get_xact_numscans('by_customer'::regclass)";
    app.run("BEGIN");
    long before = Long.parseLong(app.value(scans));
    app.run(sql);
    long after = Long.parseLong(app.value(scans));
    app.run("COMMIT");
    return after - before;
  }

  private void awaitPhase(Client watcher, String phase) throws InterruptedException {
    String sql =
        "SELECT FROM pg_stat_progress_create_index WHERE phase = '%s' AND datname = current_database()";
    Await.until(
        30,
        () -> {
          watcher.run("SELECT pg_stat_clear_snapshot()");
          return !watcher.rows(sql.formatted(phase)).isEmpty();
        });
  }
}
