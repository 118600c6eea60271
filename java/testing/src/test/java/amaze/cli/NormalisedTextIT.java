package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.text.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Statements really run, so the texts are what this server's pg_stat_statements makes of them. */
@OnEveryHost
class NormalisedTextIT {
  private static final List<String> FORMS =
      List.of(
          "SELECT id FROM orders WHERE placed >= date '2021-01-01' AND placed < date '2021-01-01' + interval '1' month",
          "SELECT id FROM orders WHERE placed > now() - interval '3 days' AND placed < current_date + 1",
          "SELECT id FROM orders WHERE placed < timestamp with time zone '2020-01-05 10:00+00'",
          "SELECT id FROM orders WHERE placed BETWEEN cast('2020-03-01' AS date) AND (cast('2020-03-01' AS date) + 30)",
          "SELECT id FROM orders WHERE placed = date'2020-02-02' AND note like'n%'",
          "SELECT extract(year FROM placed), placed + 1, placed + interval '1 2' day to hour FROM orders WHERE id = 1",
          "SELECT id FROM orders WHERE shop_id BETWEEN 6 - 1 AND 6 + 1",
          "SELECT sum(CASE WHEN status = 'held' THEN 1 ELSE 0 END), avg(CASE WHEN id > 5 THEN 1.5 ELSE 0 END) FROM orders",
          "SELECT sum(x) FROM (SELECT 1 AS x, 'a' AS y FROM orders WHERE id = 2 UNION ALL SELECT 2, 'b' FROM orders) u",
          "SELECT id FROM orders WHERE (5 IS NULL OR customer_id = 5) ORDER BY id LIMIT 10 OFFSET 5",
          "SELECT id FROM orders WHERE customer_id = ANY (ARRAY[1, 2, 3]) FETCH FIRST 3 ROWS ONLY",
          "SELECT id FROM orders WHERE shop_id = ANY ('{1,2}') AND status IN ('held', 'lost')",
          "SELECT date_trunc('month', placed), count(*) FROM orders GROUP BY date_trunc('month', placed)",
          "SELECT DISTINCT ON (id % 5) id % 5, substring(status FROM 1 FOR 2) FROM orders ORDER BY id % 5",
          "SELECT count(1), 1 / (2 - 1), round(avg(id), 2), coalesce(NULL, 1) + 1 FROM orders WHERE 1 = 1",
          "SELECT json_build_object('id', id, 'n', 5), concat('a', id) FROM orders WHERE (shop_id, id) > (200, 7)",
          "SELECT o.id FROM generate_series(1, 3) g JOIN orders o ON o.id = g * -2",
          "SELECT /* cost=$9; it's */ id -- who's there;\nFROM orders WHERE note = E'a\\'b' AND status <> $x$;$x$",
          "SELECT id FROM orders WHERE status = current_setting('TimeZone') AND placed::timestamp AT TIME ZONE 'UTC' > now()",
          "SELECT sum(id) OVER (ORDER BY id ROWS BETWEEN 2 PRECEDING AND CURRENT ROW) FROM orders WHERE id < 9",
          "UPDATE orders SET note = 'x', shop_id = shop_id + 0 WHERE id = 3",
          "INSERT INTO orders VALUES (0, 1, 1, '2020-01-01', 'new', NULL) ON CONFLICT (id) DO UPDATE SET note = 'again'",
          "WITH gone AS (DELETE FROM orders WHERE id = -1 RETURNING id) SELECT count(*) FROM gone",
          "PREPARE lookup(int) AS SELECT note FROM orders WHERE customer_id = $1 AND id > 5; EXECUTE lookup(1)");

  @Test
  void plansEveryForm() {
    try (Client dba = Client.withAmaze(Client.ORDERS)) {
      FORMS.forEach(dba::run);
      dba.advice("'2GB'");

      List<Map<String, String>> statements =
          dba.rows(
              "SELECT query, skipped_because FROM amaze_explain() WHERE query LIKE '%orders%'");

      assertThat(statements)
          .hasSize(FORMS.size())
          .allSatisfy(row -> assertThat(row.get("skipped_because")).as(row.get("query")).isNull());
    }
  }

  @Test
  void findsTheTypesThatOnlyALiteralOrTheDriverKnew() {
    List<String> forms =
        new ArrayList<>(Resources.sql(NormalisedTextIT.class, "forms.sql").lines().toList());
    forms.add(
        "UPDATE t SET m = v.m, b = v.b FROM (VALUES (1, 1.5, true)"
            + ", (2, 2.5, false)".repeat(300)
            + ") v (id, m, b) WHERE t.id = v.id");
    try (Client dba =
        Client.withAmaze(
            """
            CREATE TYPE e AS ENUM ('a', 'b');
            CREATE SEQUENCE sq;
            CREATE TABLE t (id int PRIMARY KEY, n int, s text, b bool, m numeric, at timestamptz,
                            u uuid, e e, j jsonb, a int[]);
            CREATE UNIQUE INDEX ON t (s) WHERE n = 77;
            CREATE UNIQUE INDEX ON t (coalesce(n, 0), id);
            INSERT INTO t SELECT g, g % 50, 's' || g, true, g, now(), md5(g::text)::uuid, 'a', '{}', '{1}'
            FROM generate_series(1, 500) g;
            ANALYZE t
            """)) {
      forms.forEach(dba::run);
      dba.run("SELECT amaze_evaluate(ARRAY['CREATE INDEX ON t (n)'])");

      assertThat(
              dba.rows(
                  "SELECT query, skipped_because FROM amaze_explain() WHERE query ~ '\\mt\\M'"))
          .hasSize(forms.size())
          .allSatisfy(row -> assertThat(row.get("skipped_because")).as(row.get("query")).isNull());
    }
  }

  @Test
  void drawsTheValueThatExplainsTheRowsOfACall() {
    try (Client dba = Client.withAmaze(Client.ORDERS)) {
      dba.repeat(2, "SELECT id, note FROM orders WHERE status = 'shipped'");
      assertThat(dba.advice("'2GB'")).isEmpty();
      assertThat(PlannedTexts.first(dba)).contains("'shipped'");

      dba.resetStatistics();
      dba.repeat(2, "SELECT id, note FROM orders WHERE status = 'held'");
      assertThat(dba.advice("'2GB'"))
          .containsExactly("public.orders (id) WHERE status <> 'shipped'");
    }
  }

  @Test
  void saysSoWhereNothingTellsWhichValueIsAskedFor() {
    try (Client dba = Client.withAmaze(Client.ORDERS)) {
      dba.repeat(2, "SELECT sum(length(note)) FROM orders WHERE status = 'shipped'");

      Map<String, String> row = dba.rows("SELECT * FROM amaze_recommend('2GB')").get(0);

      assertThat(row.get("reason"))
          .contains("the saving is an average over rare and common values of status.");
      assertThat(Double.parseDouble(row.get("saving_pct"))).isBetween(30.0, 70.0);
    }
  }

  @Test
  void readsADatabaseWhoseBytesAreNoUtf8() {
    try (Client admin = Client.ofEmptyDatabase(Cluster.shared())) {
      admin.run("CREATE DATABASE raw TEMPLATE template0 ENCODING SQL_ASCII LOCALE 'C'");
    }
    try (Client dba = new Client(Cluster.shared(), "raw", "postgres");
        Client neighbour = Client.withAmaze()) {
      dba.createExtension();
      dba.run(Client.ORDERS, "UPDATE orders SET status = chr(252) || customer_id", "ANALYZE");
      dba.resetStatistics();
      dba.repeat(3, "SELECT id FROM orders WHERE status = '%d'");
      dba.run(
          "SET pg_stat_statements.track = 'all'",
          "DO $$ BEGIN EXECUTE 'SELECT max(id) AS x' || chr(223) || ' FROM orders'; END $$");

      try {
        assertThat(dba.advice("'2GB'"))
            .singleElement()
            .asString()
            .startsWith("public.orders (status");
        assertThat(neighbour.error("SELECT amaze_recommend('2GB')").getHint())
            .contains("pg_stat_statements_reset");
      } finally {
        dba.resetStatistics();
      }
    }
  }

  @Test
  void plansListsOnATableWithNoStatistics() {
    try (Client dba =
        Client.withAmaze("CREATE TABLE fresh AS SELECT g AS id FROM generate_series(1, 9) g")) {
      dba.run(
          "SELECT * FROM fresh WHERE id IN (1)", "SELECT * FROM fresh WHERE id = ANY ('{1,2}')");
      dba.advice("'2GB'");

      assertThat(
              dba.column("SELECT cost_before > 1 FROM amaze_explain() WHERE query LIKE '%fresh%'"))
          .containsExactly("t", "t");
    }
  }

  @Test
  void plansTheStatementsInsideAFunctionOrSaysHowToRecordThem() {
    try (Client dba =
        Client.withAmaze(
            Client.ORDERS,
            """
            CREATE FUNCTION siblings(wanted int) RETURNS bigint LANGUAGE plpgsql AS $$
            DECLARE one orders; total bigint;
            BEGIN
              SELECT * INTO one FROM orders WHERE id = wanted;
              SELECT count(note) INTO total FROM orders o WHERE o.customer_id = one.customer_id AND note <> '';
              RETURN total;
            END $$
            """)) {
      dba.repeat(3, "SELECT siblings(%d)");
      assertThat(dba.advice("'2GB'")).isEmpty();
      assertThat(dba.messages().get(0)).contains("pg_stat_statements.track = all");

      dba.run("SET pg_stat_statements.track = 'all'");
      dba.repeat(3, "SELECT siblings(%d)");
      assertThat(dba.advice("'2GB'"))
          .singleElement()
          .asString()
          .startsWith("public.orders (customer_id");
    }
  }

  @Test
  void fitsARangeToTheRowsOfACall() {
    try (Client dba = Client.withAmaze(Client.ORDERS)) {
      dba.run("SELECT * FROM orders WHERE placed > '2020-01-05'");
      assertThat(dba.advice("'2GB'")).isEmpty();

      dba.resetStatistics();
      dba.run("SELECT * FROM orders WHERE placed > '2024-02-01'");
      assertThat(dba.advice("'2GB'")).containsExactly("public.orders (placed)");
    }
  }

  @Test
  void aRangeThatReturnedMostRowsIsNotTakenForAThirdOfThem() {
    try (Client dba = Client.withAmaze(Client.ORDERS)) {
      dba.run("SELECT * FROM orders WHERE placed > '2020-07-01'");

      assertThat(dba.advice("'2GB'")).isEmpty();
      assertThat(PlannedTexts.first(dba)).contains("'2020-0");
    }
  }

  @Test
  void anUpdateOfAllRowsIsNotTakenForAFewOfABloatedTable() {
    try (Client dba =
        Client.withAmaze(
            "CREATE TABLE tally AS SELECT g AS id, 0 AS hits FROM generate_series(1, 10000) g",
            "ANALYZE tally")) {
      dba.repeat(8, "UPDATE tally SET hits = hits + %d WHERE id > 0");

      assertThat(PlannedTexts.first(dba)).containsPattern("id > .*'\\d{1,3}'");
      assertThat(dba.advice("'2GB'")).isEmpty();
    }
  }

  @Test
  void findsATableThatOnlyTheApplicationsSearchPathShowed() {
    try (Client dba =
        Client.withAmaze("CREATE SCHEMA billing; SET search_path = billing", Client.ORDERS)) {
      dba.repeat(3, "SELECT * FROM orders WHERE customer_id = %d");
      dba.run("RESET search_path");

      assertThat(dba.advice("'2GB'")).containsExactly("billing.orders (customer_id)");
    }
  }
}
