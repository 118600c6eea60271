package amaze.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.plan.Plan;
import amaze.plan.PlanEstimate;
import amaze.plan.PlanFeatures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each kind of index, from pg_stat_statements alone, and amaze's figures against the built index.
 */
@OnEveryHost
class IndexKindsIT {
  private static final String THINGS =
      """
      CREATE EXTENSION pg_trgm;
      CREATE SCHEMA app;
      CREATE FUNCTION app.digits(text) RETURNS text IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN RETURN translate($1, '+ ', ''); END $$;
      SELECT setseed(0.1);
      CREATE TABLE k AS
      SELECT g AS id, 'User' || g AS login, ('+1 ' || g)::varchar(30) AS phone, md5(g::text) AS code,
             left(md5((-g)::text), 10) AS name, left(md5((g * 2)::text), 10) AS alias,
             timestamp '2020-01-01' + g * 7919 % 20000 * interval '20 min' AS at,
             timestamp '2020-01-01' + g * 7907 % 20000 * interval '2 hours' AS seen,
             jsonb_build_object('kind', g % 5, 'user', jsonb_build_object('id', g % 4999, 'plan', g % 3), 'n', g % 1000) AS doc,
             jsonb_build_object('f' || g % 3000, true, 'all', 1) AS flags, jsonb_build_object('account', g % 4999, 'live', true) AS payload,
             ARRAY['t' || g % 4000, 'common'] AS tags, 'der schnelle fuchs' || g % 5000 || ' und die andere' AS body,
             int4range(g * 10, g * 10 + 15) AS span, point(random() * 1000, random() * 1000) AS spot,
             g % 499 AS shop, g % 97 AS a, g % 13 AS b, g % 17 AS c,
             CASE WHEN g % 100 <> 0 THEN now() END AS sent_at, g * 31 % 20011 AS due
      FROM generate_series(1, 20000) g;
      CREATE TABLE wanted AS SELECT 'user' || g * 1000 AS login FROM generate_series(1, 5) g;
      CREATE VIEW behind AS SELECT k.* FROM wanted w, k WHERE w.login = 'user1000';
      SET search_path = app, public
      """;

  /** Each statement, and what follows the table's name in the indexes that it calls for. */
  private static final Map<String, List<String>> KINDS =
      Map.ofEntries(
          Map.entry(
              "SELECT k.code FROM wanted w JOIN k ON lower(k.login) = w.login",
              List.of("USING hash (lower(login))")),
          Map.entry(
              "SELECT id FROM behind WHERE digits(phone) = '1123'",
              List.of("(app.digits((phone)::text))")),
          Map.entry("SELECT id FROM k WHERE left(code, 3) = 'abc'", List.of("(\"left\"(code, 3))")),
          Map.entry(
              "SELECT id FROM k WHERE date_trunc('hour', at) = '2020-03-01 05:00'",
              List.of("(date_trunc('hour'::text, at))")),
          Map.entry(
              "SELECT count(*) FROM k WHERE seen::date = '2020-03-01'",
              List.of("(((seen)::date))")),
          Map.entry(
              "SELECT id FROM k WHERE doc -> 'user' ->> 'id' = '77'",
              List.of("((((doc -> 'user'::text) ->> 'id'::text)))")),
          Map.entry(
              "SELECT id FROM k WHERE (doc ->> 'n')::int = 77",
              List.of("((((doc ->> 'n'::text))::integer))")),
          Map.entry(
              "SELECT id FROM k WHERE payload['account'] = '77'",
              List.of("USING hash ((payload['account'::text]))")),
          Map.entry("SELECT id FROM k WHERE flags ? 'f77'", List.of("USING gin (flags)")),
          Map.entry(
              "SELECT id FROM k WHERE payload @> '{\"account\": 77}' ORDER BY id LIMIT 20",
              List.of("USING gin (payload jsonb_path_ops)")),
          Map.entry("SELECT id FROM k WHERE ARRAY['t77'] <@ tags", List.of("USING gin (tags)")),
          Map.entry(
              "SELECT id FROM k WHERE to_tsvector('german', body) @@ plainto_tsquery('german', 'fuchs77')",
              List.of("USING gin (to_tsvector('german'::regconfig, body))")),
          Map.entry(
              "SELECT id FROM k WHERE name ILIKE '%abcd%' OR alias ILIKE '%abcd%' LIMIT 500",
              List.of(
                  "USING gin (name public.gin_trgm_ops)", "USING gin (alias public.gin_trgm_ops)")),
          Map.entry(
              "SELECT id FROM k WHERE span && int4range(500, 520)", List.of("USING gist (span)")),
          Map.entry(
              "SELECT id FROM k ORDER BY spot <-> point(5, 5) LIMIT 5",
              List.of("USING gist (spot)")),
          Map.entry(
              "SELECT id FROM k WHERE sent_at IS NULL ORDER BY due LIMIT 5 FOR UPDATE SKIP LOCKED",
              List.of("(due) WHERE sent_at IS NULL")),
          Map.entry(
              "SELECT sum(a), sum(b), sum(c) FROM k WHERE shop = 5",
              List.of("(shop) INCLUDE (a, b, c)")));

  /** The command simulates what the extension shows to the planner. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void advisesEachKindAndItsSizeAndSavingHoldOnceItIsBuilt(boolean extension) {
    try (Client dba = Client.withAmaze(THINGS, "VACUUM ANALYZE")) {
      if (!extension) {
        dba.run(
            "DROP EXTENSION amaze",
            "ALTER DATABASE " + dba.database() + " SET search_path = app, public");
        assertThat(Cluster.shared().amaze(dba.database(), "init").exitCode()).isZero();
      }
      KINDS.keySet().forEach(dba::run);

      dba.run("SELECT");

      List<Map<String, String>> advice = recommend(dba, extension, "{\"min_saving_pct\": 0}");

      assertThat(
              advice.stream()
                  .map(
                      row ->
                          row.get("ddl")
                              .replaceFirst(".*? ON public.k (.*);", "$1")
                              .replace(Client.FULL_PAGES, "")))
          .containsExactlyInAnyOrderElementsOf(
              KINDS.values().stream().flatMap(List::stream).toList());
      assertThat(advice)
          .allSatisfy(
              row ->
                  assertThat(row.get("reason").contains("was inferred"))
                      .as(row.toString())
                      .isEqualTo(row.get("ddl").matches(".*('|, 3).*")));
      Map<String, Double> before = new HashMap<>();
      KINDS.keySet().forEach(statement -> before.put(statement, plan(dba, statement).cost()));
      List<Map<String, String>> predicted =
          dba.rows(
              // The planner's cost for an unknown value does not allow for the recorded rows.
              "SELECT ARRAY(SELECT unnest(indexes_used) COLLATE \"C\" ORDER BY 1) AS indexes_used, "
                  + (extension ? "1 - predicted_ms / total_ms" : "1 - cost_after / cost_before")
                  + " AS saved FROM amaze.run_statements WHERE skipped_because IS NULL");

      dba.run("SET search_path = ''");
      advice.forEach(row -> dba.run(row.get("ddl")));
      dba.run("SET search_path = app, public", "ANALYZE k");

      assertThat(advice)
          .allSatisfy(row -> assertThat(size(dba, row)).as(row.get("ddl")).isBetween(0.65, 1.3));
      assertThat(KINDS.keySet())
          .allSatisfy(
              statement -> {
                Plan real = plan(dba, statement);
                double saved = 1 - real.cost() / before.get(statement);
                String used =
                    PlanEstimate.of(real, Map.of(), 0, 1, 0, new PlanFeatures(List.of(), 0, 0))
                        .existing()
                        .stream()
                        .sorted()
                        .collect(joining(",", "{", "}"));
                assertThat(predicted)
                    .as(statement)
                    .filteredOn(row -> used.equals(row.get("indexes_used")))
                    .singleElement()
                    .satisfies(
                        row ->
                            assertThat(Double.parseDouble(row.get("saved")))
                                .isBetween(saved - 0.25, saved + 0.1));
              });
      assertThat(recommend(dba, extension, "{}")).isEmpty();
    }
  }

  private static List<Map<String, String>> recommend(
      Client dba, boolean extension, String options) {
    if (extension) {
      return dba.rows("SELECT * FROM amaze_recommend('1GB', options => '" + options + "')");
    }
    assertThat(
            Cluster.shared()
                .amaze(dba.database(), "recommend", "--budget", "1GB", "--options", options)
                .exitCode())
        .isZero();
    return dba.rows(
        "SELECT * FROM amaze.run_indexes WHERE run_id = (SELECT max(run_id) FROM amaze.runs)");
  }

  @Test
  void aSmallBudgetGetsPartialIndexesAndBlockRanges() {
    try (Client dba =
        Client.withAmaze(
            "CREATE TYPE state AS ENUM ('it''s done', 'failed', 'held')",
            """
            CREATE TABLE log AS
            SELECT timestamp '2024-01-01' + g * interval '1 min' AS at, now() - (80000 - g) * interval '1 min' AS seen_at, g % 499 AS owner, g % 150 <> 0 AS seen,
                   CASE g % 400 WHEN 0 THEN 'failed' WHEN 1 THEN 'held' ELSE 'it''s done' END::state AS state,
                   CASE WHEN g % 90 = 0 THEN g END AS ticket, g % 503 AS team,
                   CASE WHEN g % 60 = 0 THEN 'live' WHEN g % 2 = 0 THEN 'gone' ELSE 'old' END AS phase, repeat('x', 150) AS pad
            FROM generate_series(1, 80000) g
            """,
            "VACUUM ANALYZE")) {
      dba.repeat(2, "SELECT pad FROM log WHERE state = 'held'");
      dba.repeat(2, "SELECT pad FROM log WHERE seen = false AND owner = %d");
      dba.repeat(2, "SELECT pad FROM log WHERE team = %d AND phase = 'live'");
      dba.repeat(2, "SELECT count(pad) FROM log WHERE seen_at > now() - interval '%d hours'");
      dba.repeat(2, "SELECT pad FROM log WHERE ticket = %d0");
      dba.repeat(2, "SELECT pad FROM log WHERE at >= '2024-01-05' AND at < '2024-01-05 02:00'");

      List<Map<String, String>> advice = dba.rows("SELECT * FROM amaze_recommend('360kB')");

      assertThat(
              advice.stream()
                  .map(
                      row ->
                          row.get("ddl")
                              .replaceFirst(".*? ON public.log (.*);", "$1")
                              .replace(Client.FULL_PAGES, "")))
          .containsExactlyInAnyOrder(
              "(state) WHERE state <> 'it''s done'",
              "(owner) WHERE NOT seen",
              "(team) WHERE phase <> 'old' AND phase <> 'gone'",
              "(ticket) WHERE ticket IS NOT NULL",
              "USING brin (at)",
              "USING brin (seen_at)");
      assertThat(advice)
          .filteredOn(row -> row.get("reason").contains("predicate was inferred"))
          .hasSize(3);
      advice.forEach(row -> dba.run(row.get("ddl")));
      assertThat(advice)
          .allSatisfy(row -> assertThat(size(dba, row)).as(row.get("ddl")).isBetween(0.65, 1.05));
      assertThat(dba.column("EXPLAIN SELECT pad FROM log WHERE state = 'failed'").toString())
          .contains("amaze_log_state_partial");
    }
  }

  @Test
  void anExistingWholeIndexDoesNotHideAPartialOneOnItsKey() {
    try (Client dba =
        Client.withAmaze(
            """
            CREATE TABLE jobs AS
            SELECT g % 23 AS queue, CASE WHEN g % 200 > 0 THEN now() END AS done_at, repeat('x', 150) AS pad
            FROM generate_series(1, 60000) g
            """,
            "CREATE INDEX ON jobs (queue)", "VACUUM ANALYZE")) {
      assertThat(
              dba.advice(
                  "'32kB', ARRAY['SELECT pad FROM jobs WHERE queue = 7 AND done_at IS NULL']"))
          .containsExactly("public.jobs (queue) WHERE done_at IS NULL");
    }
  }

  @Test
  void aPartialBtreeIsNotRuledOutByWideValuesInOtherRows() {
    try (Client dba =
        Client.withAmaze(
            """
            CREATE TABLE attributes AS
            SELECT g AS id, CASE WHEN g = 9 THEN 'layout' WHEN g % 5 = 1 THEN 'owner' ELSE 'usual' END AS name,
                   CASE WHEN g = 9 THEN (SELECT string_agg(md5(i::text), '') FROM generate_series(1, 200) i)
                        WHEN g % 3 = 0 THEN '0' ELSE (g % 4999)::text END AS content
            FROM generate_series(1, 30000) g
            """,
            "VACUUM ANALYZE")) {
      assertThat(
              dba.advice(
                  "'1GB', ARRAY['SELECT id FROM attributes WHERE name = ''owner'' AND content = ''77''']"))
          .singleElement()
          .asString()
          .startsWith("public.attributes (content) WHERE name");
    }
  }

  @Test
  void printsNothingThatWouldNotBuildOrNotMatch() {
    try (Client dba =
        Client.withAmaze(
            """
            CREATE TABLE t AS
            SELECT md5(g::text) COLLATE "POSIX" AS code, md5((-g)::text) AS title, g AS n,
                   'one of many notes ' || g AS note, ARRAY['t' || g] AS tags, jsonb_build_object('a', g, 'b', -g) AS doc, now() + g * interval '1 h' AS at,
                   CASE WHEN g = 19999 THEN 'n/a' ELSE g::text END AS amount,
                   '/' || g || CASE WHEN g = 9 THEN (SELECT string_agg(md5(i::text), '') FROM generate_series(1, 200) i) ELSE '' END AS url
            FROM generate_series(1, 20000) g
            """,
            "VACUUM ANALYZE")) {
      dba.run(
          "SELECT n FROM t WHERE code LIKE 'abc%'",
          // With fewer columns, a narrow copy of the table could just pay.
          "SELECT * FROM t WHERE title LIKE '%' || 'abc' || '%'",
          "SELECT * FROM t WHERE upper(title) LIKE upper('%ab%') OR upper(code) LIKE upper('%ab%')",
          "SELECT * FROM t WHERE note LIKE '%notes 77%'",
          "SELECT n FROM t WHERE url = '/5'",
          "SELECT * FROM t WHERE amount <> 'n/a' AND amount::int = 8",
          "SELECT * FROM t WHERE tags[1] = 't5'",
          "SELECT * FROM t WHERE doc ->> 'b' = '-5'",
          "SELECT * FROM t WHERE n % 1000 = 5",
          "SELECT * FROM t WHERE at::date = '2030-01-01'");

      List<Map<String, String>> advice = dba.rows("SELECT * FROM amaze_recommend('1GB')");

      assertThat(
              advice.stream()
                  .map(
                      row ->
                          row.get("ddl")
                              .replaceFirst(".*? ON public.t (.*);", "$1")
                              .replace(Client.FULL_PAGES, "")))
          .containsExactlyInAnyOrder("(code text_pattern_ops)", "USING hash (url)");
      assertThat(advice.toString()).contains("assumes that they start with fixed text");
      assertThat(dba.messages().toString())
          .contains(
              "public.t (title)",
              "but pg_trgm is not installed",
              "fails on some rows",
              "a search of public.t.doc, public.t.n, public.t.tags, but");
      advice.forEach(row -> dba.run(row.get("ddl")));
      assertThat(advice)
          .allSatisfy(row -> assertThat(size(dba, row)).as(row.get("ddl")).isBetween(0.65, 1.3));

      dba.run("DROP INDEX amaze_t_code", "CREATE INDEX as_varchar ON t (code varchar_pattern_ops)");
      assertThat(dba.advice("'1GB'")).isEmpty();

      // Now the plan with a made-up pattern still scans, and only the buffers tell that real ones
      // do not.
      dba.run("DROP INDEX as_varchar", "CREATE INDEX ON t (code)");
      dba.resetStatistics();
      dba.repeat(20, "SELECT n FROM t WHERE code LIKE 'abc%'");
      assertThat(dba.advice("'1GB'")).isEmpty();
    }
  }

  /** The cast keeps the first key from serving, so the whole index is read for the second. */
  @Test
  void aKeyThatIsNotSearchedDoesNotHideAGuessedValue() {
    try (Client dba =
        Client.withAmaze(
            "CREATE TABLE t AS SELECT g / 19999 AS kind, CASE WHEN g = 19999 THEN 'n/a' ELSE g::text END AS amount,"
                + " repeat('x', 150) AS pad FROM generate_series(1, 20000) g",
            "VACUUM ANALYZE")) {
      dba.run("SELECT * FROM t WHERE kind = 0 AND amount::int = 8");

      assertThat(
              dba.rows("SELECT * FROM amaze_evaluate(ARRAY['CREATE INDEX ON t (amount, kind)'])"))
          .singleElement()
          .satisfies(
              row -> {
                assertThat(row.get("reason")).contains("rare and common values of kind");
                assertThat(Double.parseDouble(row.get("saving_pct"))).isBetween(50.0, 100.0);
              });
    }
  }

  @Test
  void aRolesFunctionIsSampledWithItsRightsAlone() {
    try (Client dba = Client.withAmaze(Client.ORDERS)) {
      String role = "author_" + dba.database();
      dba.run(
          "CREATE ROLE " + role + " LOGIN",
          "GRANT SELECT ON orders TO " + role,
          "GRANT CREATE ON SCHEMA public TO " + role);
      try (Client app = dba.as(role)) {
        app.run(
            "CREATE FUNCTION twice(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN IF current_user <> '"
                + role
                + "' THEN RAISE LOG 'twice() ran as %', current_user; END IF; RETURN 2 * $1; END $$",
            "SELECT note FROM orders WHERE twice(id) = 8");
      }

      assertThat(dba.advice("'1GB'")).containsExactly("public.orders (public.twice(id))");
      assertThat(Cluster.shared().log()).doesNotContain("twice() ran as");
    }
  }

  private static Plan plan(Client dba, String statement) {
    return Plan.parse(dba.value("EXPLAIN (FORMAT JSON) " + statement));
  }

  /** The built size as a share of the predicted one. */
  private static double size(Client dba, Map<String, String> row) {
    return Double.parseDouble(dba.value("SELECT pg_table_size('" + row.get("index_name") + "')"))
        / Double.parseDouble(row.get("size_bytes"));
  }
}
