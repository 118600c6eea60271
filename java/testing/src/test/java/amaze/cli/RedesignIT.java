package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** amaze_redesign, and its apply and revert where amaze is not preloaded. */
class RedesignIT {
  static final String EVENTS =
      """
      CREATE TABLE shops (id int PRIMARY KEY);
      INSERT INTO shops SELECT generate_series(0, 99);
      CREATE TABLE events (id int PRIMARY KEY, shop_id int REFERENCES shops, a int, b int, c int, d int, note text);
      INSERT INTO events SELECT g, g % 100, g % 2003, g % 97, g, g * 7 % 20011, md5(g::text) FROM generate_series(1, 20000) g;
      ANALYZE shops, events
      """;
  static final String CATALOG =
      """
      SELECT concat_ws(' | ', pg_get_indexdef(c.oid), indisvalid, obj_description(c.oid, 'pg_class'),
                       (SELECT max(attstattarget) FROM pg_attribute WHERE attrelid = c.oid))
      FROM pg_class c JOIN pg_index ON indexrelid = c.oid WHERE relnamespace = 'public'::regnamespace ORDER BY 1""";

  /** The counters of a test's database are young. */
  static final String ANY_AGE = "options => '{\"min_age\": \"1ms\"}'";

  static final String REDESIGN = "amaze_redesign(" + ANY_AGE + ")";

  private static final String NAMES =
      "SELECT indexname FROM pg_indexes WHERE schemaname = 'public' AND indexname NOT LIKE '%pkey'";

  @AutoClose private final Client dba = Client.withPromptCounters(EVENTS);

  @Test
  void narrowsDropsAndAddsThenChangesNothingAndRevertsAll() {
    dba.run(
        "CREATE INDEX by_a ON events (a)",
        "CREATE INDEX by_a_b ON events (a, b)",
        "CREATE INDEX by_a_b_again ON events (a, b)",
        "CREATE INDEX wide ON events (c, note)",
        "CREATE INDEX unused ON events (lower(note)) WITH (fillfactor = 70) WHERE b > 3",
        "COMMENT ON INDEX unused IS 'it''s old'",
        "ALTER INDEX unused ALTER COLUMN 1 SET STATISTICS 500");
    List<String> before = dba.column(CATALOG);
    dba.repeat(5, "SELECT * FROM events WHERE a = %d");
    dba.repeat(5, "SELECT * FROM events WHERE a = %d AND b = 7");
    dba.repeat(5, "SELECT * FROM events WHERE c = %d");
    dba.repeat(5, "SELECT * FROM events WHERE d = %d");

    List<Map<String, String>> rows = dba.rows("SELECT * FROM " + REDESIGN);
    assertThat(rows).extracting(row -> row.get("action")).isSorted();
    assertThat(names(rows, "create")).containsExactlyInAnyOrder("amaze_events_c", "amaze_events_d");
    assertThat(names(rows, "drop")).contains("wide", "unused").hasSize(4);
    long growth =
        rows.stream()
            .mapToLong(
                row ->
                    Long.parseLong(row.get("size_bytes"))
                        * (row.get("action").equals("drop") ? -1 : 1))
            .sum();
    assertThat(growth).isNegative();

    String run = rows.get(0).get("run_id");
    dba.run("CALL amaze_apply(" + run + ")");
    assertThat(dba.column(NAMES)).hasSize(3).contains("amaze_events_c", "amaze_events_d");
    // A tuning run could evict what amaze owns.
    assertThat(dba.column("SELECT index_name FROM amaze.indexes"))
        .containsExactly("amaze_events_d");
    assertThat(dba.rows("SELECT * FROM " + REDESIGN)).isEmpty();

    dba.run("CALL amaze_revert(" + run + ")");
    assertThat(dba.column(CATALOG)).isEqualTo(before);

    rows.forEach(row -> dba.run(row.get("ddl")));
    for (int i = rows.size() - 1; i >= 0; i--) {
      dba.run(rows.get(i).get("undo").split("(?<=;) "));
    }
    assertThat(dba.column(CATALOG)).isEqualTo(before);
  }

  @Test
  void saysWhyEachIndexStaysEvenWithNoBudget() throws InterruptedException {
    dba.run(
        "CREATE UNIQUE INDEX uniq ON events (c)",
        "CREATE INDEX clustered ON events (b); ALTER TABLE events CLUSTER ON clustered",
        "CREATE INDEX of_key ON events (shop_id)",
        "CREATE INDEX of_key_wide ON events (shop_id, note)",
        "CREATE INDEX needed ON events (a)",
        "CREATE INDEX secret ON events (d)",
        "CREATE INDEX busier ON events (note, b)",
        "CREATE TABLE queue AS SELECT 1 AS id; CREATE INDEX of_small ON queue (id); ANALYZE queue");
    dba.repeat(3, "SELECT * FROM events WHERE d = %d");
    dba.repeat(40, "SELECT * FROM events WHERE note = 'x%d' AND b = 1");
    dba.resetStatistics();
    dba.run(
        "SELECT * FROM events WHERE a = 7",
        "SELECT * FROM events WHERE note = 'x'",
        "SELECT * FROM queue WHERE id = 1");
    reportScans(dba, "secret");

    assertThat(dba.column("SELECT index_name FROM amaze_redesign('0', " + ANY_AGE + ")"))
        .containsExactly("of_key_wide");
    assertThat(dba.messages()).anyMatch(message -> message.contains("exceed the budget"));
    Map<String, String> reasons = new HashMap<>();
    dba.rows("SELECT index_name, reason FROM amaze.run_existing_indexes WHERE action = 'keep'")
        .forEach(row -> reasons.put(row.get("index_name"), row.get("reason")));
    Map.of(
            "uniq",
            "unique",
            "clustered",
            "CLUSTER",
            "of_key",
            "foreign key",
            "needed",
            "too slow",
            "secret",
            "do not explain",
            "busier",
            "do not explain",
            "of_small",
            "has grown")
        .forEach((index, why) -> assertThat(reasons.get(index)).as(index).contains(why));

    assertThat(
            dba.column(
                "SELECT index_name FROM amaze_redesign('0', options => '{\"max_slowdown_pct\": 1e8, \"min_age\": \"1ms\"}')"))
        .containsExactlyInAnyOrder("of_key_wide", "needed");

    dba.run("INSERT INTO amaze.servers (name) VALUES ('reports')");
    assertThat(dba.column("SELECT index_name FROM " + REDESIGN)).isEmpty();
    assertThat(dba.messages())
        .anyMatch(message -> message.matches(".*a replica may use it: .*of_key_wide.*"));
  }

  @Test
  void afterAResetAnUnreadIndexGoesOnlyIfAnotherCoversIt() {
    dba.run(
        "CREATE INDEX monthly ON events (d, b)",
        "CREATE INDEX covered ON events (d)",
        "CREATE TABLE idle AS SELECT generate_series(1, 9000) AS id; CREATE INDEX of_idle ON idle (id)",
        "CREATE TABLE empty (id int); CREATE INDEX of_empty ON empty (id)");
    dba.repeat(3, "SELECT * FROM events WHERE id = %d");
    dba.run("SELECT pg_stat_reset()");

    assertThat(dba.column("SELECT index_name FROM amaze_redesign('0')")).containsExactly("covered");
    assertThat(dba.messages())
        .anyMatch(message -> message.matches("(?s).*less than min_age.*monthly.*of_idle.*"));
    assertThat(dba.column("SELECT index_name FROM " + REDESIGN))
        .containsExactlyInAnyOrder("covered", "monthly", "of_idle");
  }

  @Test
  void keepsAnIndexThatOnlyStaleStatisticsMakeLookUnused() {
    dba.run(
        "CREATE TABLE parcels WITH (autovacuum_enabled = off) AS"
            + " SELECT g AS id, 'new' AS stage, 0 AS van, true AS paid, md5(g::text) AS memo FROM generate_series(1, 20000) g",
        "CREATE INDEX by_stage ON parcels (stage); CREATE INDEX by_van ON parcels (van); CREATE INDEX by_paid ON parcels (paid)",
        "CREATE TABLE kinds AS SELECT g AS id, 'k' || g AS name FROM generate_series(1, 20) g",
        "ANALYZE parcels, kinds",
        "UPDATE parcels SET stage = CASE WHEN id % 2000 = 0 THEN 'new' ELSE 'sent' END, van = id");
    dba.flushCounters();
    dba.run("SELECT pg_stat_reset()");
    dba.resetStatistics();
    dba.run(
        "SELECT max(memo) FROM parcels WHERE stage = 'new'",
        "SELECT max(memo) FROM shops JOIN parcels ON van = shops.id",
        "SELECT max(memo) FROM parcels WHERE paid",
        // The planner expects a row of 20 and finds none, which no ANALYZE would change.
        "SELECT max(memo) FROM parcels JOIN kinds USING (id) WHERE paid AND name = 'none'");

    assertThat(dba.column("SELECT index_name FROM " + REDESIGN)).containsExactly("by_paid");
    assertThat(dba.messages())
        .anyMatch(message -> message.matches("(?s).*stale statistics mislead.*by_stage.*by_van.*"));
  }

  @Test
  void keepsAnIndexForAStatementThatCannotBePlannedAndReachesItsTableByAView() {
    dba.run("CREATE INDEX by_d ON events (d); CREATE VIEW latest AS TABLE events");

    String queries =
        "ARRAY['SELECT * FROM events WHERE id = 1', 'SELECT missing(d) FROM latest WHERE d = 7']";
    assertThat(dba.rows("SELECT * FROM amaze_redesign(NULL, " + queries + ", " + ANY_AGE + ")"))
        .isEmpty();
    assertThat(dba.messages())
        .anyMatch(message -> message.matches("(?s).*could not be planned.*by_d.*"));
  }

  @Test
  void keepsTheIndexesOfAQueueThatIsShortAtTheMoment() {
    dba.run(
        "CREATE TABLE jobs AS SELECT g % 5 AS rank, md5(g::text) AS job,"
            + " CASE WHEN g = 1 THEN 'new' ELSE 'done' END AS state FROM generate_series(1, 30000) g",
        "CREATE TABLE mails AS TABLE jobs",
        "CREATE INDEX in_order ON jobs (state, rank, job)",
        "CREATE INDEX waiting ON mails (job) WHERE state = 'new'",
        "CREATE UNIQUE INDEX by_state ON mails (state, job)",
        "VACUUM ANALYZE jobs, mails");
    dba.resetStatistics();
    String queries =
        "ARRAY['SELECT * FROM jobs WHERE state = ''new'' ORDER BY rank, job LIMIT 1',"
            + " 'SELECT count(*) FROM mails WHERE state = ''new''']";

    List<Map<String, String>> rows =
        dba.rows("SELECT * FROM amaze_redesign(NULL, " + queries + ", " + ANY_AGE + ")");
    assertThat(dba.messages()).anyMatch(message -> message.matches("(?s).*queue.*waiting.*"));
    assertThat(rows).noneMatch(row -> row.get("ddl").contains("jobs (state)"));
  }

  @Test
  void keepsTheIndexThatFindsTheLastRowOfAnyValue() {
    dba.run(
        "CREATE TABLE posts AS SELECT g % 10 AS room, g AS sent, md5(g::text) AS body FROM generate_series(1, 30000) g",
        "CREATE INDEX by_room ON posts (room, sent); CREATE INDEX by_time ON posts (sent)",
        "CREATE INDEX of_key ON events (shop_id)",
        "VACUUM ANALYZE posts");
    dba.resetStatistics();
    String queries =
        "ARRAY['SELECT max(sent) FROM posts WHERE room = 7', 'SELECT count(*) FROM posts WHERE sent > 29900']";

    assertThat(dba.rows("SELECT * FROM amaze_redesign(NULL, " + queries + ", " + ANY_AGE + ")"))
        .isEmpty();
    assertThat(
            dba.column(
                "SELECT reason FROM amaze_evaluate(ARRAY['CREATE INDEX ON posts (sent, room)', 'DROP INDEX by_room, of_key'], "
                    + queries
                    + ")"))
        .anyMatch(reason -> reason.contains("rare or old"))
        .anyMatch(reason -> reason.contains("checks would get slower"));
  }

  @Test
  void saysWhereAnIndexLacksRoom() {
    dba.repeat(5, "SELECT * FROM events WHERE c = %d");

    assertThat(dba.rows("SELECT * FROM amaze_redesign()")).isEmpty();
    assertThat(dba.messages()).anyMatch(message -> message.matches("(?s).*does not fit.*events.*"));
  }

  @Test
  void addsNoIndexThatMakesALoadTooSlow() {
    dba.run(
        "CREATE TABLE loads AS SELECT hashint4(g) AS k, md5(g::text) AS note FROM generate_series(1, 50000) g",
        "CREATE INDEX unused ON events (note, a, b, c, d)",
        "ANALYZE loads");
    String call =
        "SELECT index_name FROM amaze_redesign(NULL, array_fill('SELECT * FROM loads WHERE k = 7'::text, '{50}')"
            + " || 'INSERT INTO loads SELECT hashint4(g) FROM generate_series(1, 2000) g'::text,"
            + " options => '{\"min_age\": \"1ms\", \"max_slowdown_pct\": %s}')";
    dba.resetStatistics();

    assertThat(dba.column(call.formatted(20))).containsExactly("unused");
    assertThat(dba.messages())
        .anyMatch(message -> message.matches("(?s).*writes.*max_slowdown_pct.*loads.*"));
    assertThat(dba.column(call.formatted(100000))).containsExactly("amaze_loads_k", "unused");
  }

  @Test
  void mergesTwoIndexesAndMakesOnePartialButSparesARecordedStatement() {
    dba.run(
        "CREATE INDEX by_c_a ON events (c, a)",
        "CREATE INDEX by_c_b ON events (c, b)",
        "CREATE TABLE jobs AS SELECT g AS id, CASE WHEN g % 50 > 0 THEN g END AS done FROM generate_series(1, 30000) g",
        "CREATE INDEX by_id_done ON jobs (id, done)",
        "CREATE INDEX by_d ON events (d)",
        "VACUUM ANALYZE jobs, events");
    dba.resetStatistics();
    dba.run("SELECT note FROM events WHERE d = 7");
    String queries =
        "ARRAY['SELECT sum(a) FROM events WHERE c < 2000', 'SELECT sum(b) FROM events WHERE c < 2000',"
            + " 'SELECT id FROM jobs WHERE id > 7 AND done IS NULL ORDER BY id LIMIT 10']";

    List<Map<String, String>> rows =
        dba.rows("SELECT * FROM amaze_redesign(queries => " + queries + ")");
    assertThat(names(rows, "drop")).containsExactlyInAnyOrder("by_c_a", "by_c_b", "by_id_done");
    assertThat(rows)
        .filteredOn(row -> row.get("action").equals("create"))
        .extracting(row -> row.get("ddl"))
        .satisfiesExactly(
            merged -> assertThat(merged).containsPattern("events \\(c, (a, b|b, a)\\)"),
            partial -> assertThat(partial).contains("jobs (id)", "WHERE done IS NULL"));
  }

  @Test
  void leavesAnIndexThatHasChangedSinceTheRunAndRestoresPartitions() throws InterruptedException {
    dba.run(
        "CREATE INDEX redefined ON events (a)",
        "CREATE INDEX scanned ON events (d)",
        "CREATE INDEX clustered ON events (b)",
        "CREATE INDEX covered ON events (shop_id)",
        "CREATE INDEX cover ON events (shop_id, c)",
        "CREATE TABLE parts (id int, k int) PARTITION BY LIST (k); CREATE TABLE part PARTITION OF parts DEFAULT",
        "CREATE INDEX own_name ON part (id); CREATE INDEX of_parts ON parts (id); COMMENT ON INDEX own_name IS 'mine'",
        "CREATE INDEX of_one_part ON part (k, id)",
        "SELECT * FROM events WHERE shop_id = 1 ORDER BY c LIMIT 1",
        "INSERT INTO parts VALUES (1, 1)");
    dba.error("CREATE UNIQUE INDEX CONCURRENTLY invalid ON events (b)");
    List<Map<String, String>> rows = dba.rows("SELECT * FROM " + REDESIGN);
    assertThat(names(rows, "drop"))
        .containsExactlyInAnyOrder(
            "redefined", "scanned", "clustered", "covered", "of_parts", "of_one_part", "invalid");
    dba.run(
        "DROP INDEX redefined, cover; CREATE INDEX redefined ON events (a, c)",
        "ALTER TABLE events CLUSTER ON clustered",
        "SELECT * FROM events WHERE d = 7");
    reportScans(dba, "scanned");
    List<String> before = dba.column(CATALOG);

    dba.run("CALL amaze_apply(" + rows.get(0).get("run_id") + ")");
    assertThat(dba.column(NAMES))
        .containsExactlyInAnyOrder("redefined", "scanned", "clustered", "covered");
    dba.run("CALL amaze_revert(" + rows.get(0).get("run_id") + ")");
    assertThat(dba.column(CATALOG))
        .isEqualTo(before.stream().filter(index -> !index.contains(" invalid ")).toList());
  }

  @Test
  void evaluatesDropsAloneAndAfterCreatesButNeverAppliesThem() {
    dba.run("CREATE INDEX wide ON events (c, note)");
    String queries = ", ARRAY['SELECT * FROM events WHERE c = 7'])";
    Map<String, String> alone =
        dba.rows("SELECT * FROM amaze_evaluate(ARRAY['DROP INDEX wide']" + queries).get(0);
    assertThat(Double.parseDouble(alone.get("saving_pct"))).isLessThan(-500);
    assertThat(alone.get("reason")).contains("would read the table instead", "times as long");
    dba.run("CALL amaze_apply(" + alone.get("run_id") + ")");
    assertThat(dba.column(NAMES)).containsExactly("wide");

    List<Map<String, String>> mixed =
        dba.rows(
            "SELECT * FROM amaze_evaluate(ARRAY['DROP INDEX CONCURRENTLY IF EXISTS missing, public.wide; CREATE INDEX slim ON events (c)']"
                + queries);
    assertThat(mixed).extracting(row -> row.get("index_name")).containsExactly("slim", "wide");
    assertThat(mixed.get(1).get("reason")).contains("would read slim instead");
    assertThat(Double.parseDouble(mixed.get(1).get("saving_pct"))).isBetween(-10.0, 10.0);
    assertThat(dba.error("SELECT amaze_evaluate(ARRAY['DROP INDEX missing'])").getSQLState())
        .isEqualTo("42704");
  }

  @Test
  void addsNoIndexBeyondTheLimitOnWrites() {
    dba.run("CREATE INDEX unused ON events (note)");
    dba.repeat(20, "SELECT * FROM events WHERE d = %d");
    dba.repeat(3, "INSERT INTO events VALUES (-%d, 1, 1, 1, 1, 1)");
    String call =
        "SELECT index_name FROM amaze_redesign(options => '{\"max_write_overhead_pct\": %s, \"min_age\": \"1ms\"}')";

    assertThat(dba.column(call.formatted(0))).containsExactly("unused");
    assertThat(dba.column(call.formatted(1000))).containsExactly("amaze_events_d", "unused");
  }

  @Test
  void theCommandDoesWhatItsHypoPgAllows() {
    try (Client managed = Client.ofEmptyDatabase(Cluster.shared())) {
      managed.run(
          "CREATE EXTENSION hypopg; CREATE EXTENSION pg_stat_statements",
          EVENTS,
          "CREATE INDEX wide ON events (c, note)",
          "CREATE INDEX unused ON events (d)");
      managed.resetStatistics();
      boolean canHide =
          !managed
              .rows("SELECT proname FROM pg_proc WHERE proname = 'hypopg_hide_index'")
              .isEmpty();
      Outcome outcome =
          Cluster.shared()
              .amaze(
                  managed.database(),
                  "redesign",
                  "--format",
                  "sql",
                  "--options",
                  "{\"min_age\": \"1ms\"}",
                  "--queries",
                  "SELECT * FROM events WHERE c = 7");
      assertThat(outcome.text()).contains("DROP INDEX CONCURRENTLY public.unused;");
      assertThat(outcome.text().contains("DROP INDEX CONCURRENTLY public.wide;"))
          .isEqualTo(canHide);
      assertThat(outcome.err().contains("needs HypoPG 1.4")).isEqualTo(!canHide);
    }
  }

  /** Waits until the session's scans of an index show in the counters. */
  private static void reportScans(Client client, String index) throws InterruptedException {
    client.flushCounters();
    Await.until(
        30,
        () -> !client.value("SELECT pg_stat_get_numscans('" + index + "'::regclass)").equals("0"));
  }

  private static List<String> names(List<Map<String, String>> rows, String action) {
    return rows.stream()
        .filter(row -> row.get("action").equals(action))
        .map(row -> row.get("index_name"))
        .toList();
  }
}
