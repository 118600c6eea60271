package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@OnEveryHost
class EvaluateIT {
  @Test
  void givesOneRowForEachIndexUsefulOrNot() {
    try (Client dba =
        Client.withAmaze(Client.ORDERS, "CREATE VIEW shown AS SELECT * FROM orders")) {
      dba.repeat(10, "SELECT * FROM orders WHERE customer_id = %d");
      dba.repeat(2, "SELECT * FROM shown WHERE shop_id = %d AND placed > '2021-01-01'");
      dba.run("SELECT note FROM shown WHERE abs(customer_id) = 5");

      List<Map<String, String>> rows =
          dba.rows(
              """
              SELECT * FROM amaze_evaluate(ARRAY[
                'create index on orders (note)',
                'CREATE UNIQUE INDEX "Mine" ON public.orders USING btree ("customer_id" DESC, id) WITH (fillfactor = 90);',
                'CREATE INDEX again ON orders (id)',
                'CREATE INDEX late ON orders (shop_id) WHERE placed > ''2020-06-01'' AND placed < ''2030-01-01''',
                'CREATE INDEX words ON orders USING gin (to_tsvector(''english'', note))',
                'CREATE INDEX absolute ON orders (ABS("customer_id"))',
                'CREATE INDEX spaced ON orders USING spgist (note)'])
              """);

      assertThat(rows)
          .extracting(row -> row.get("index_name"))
          .containsExactly(
              "Mine", "absolute", "amaze_orders_note", "late", "words", "again", "spaced");
      assertThat(rows.get(0).get("ddl"))
          .isEqualTo(
              "CREATE UNIQUE INDEX CONCURRENTLY \"Mine\" ON public.orders (customer_id DESC, id) WITH (fillfactor = 90);");
      assertThat(Double.parseDouble(rows.get(0).get("saving_pct"))).isGreaterThan(50);
      assertThat(rows.get(2))
          .containsEntry("saving_pct", "0.00")
          .hasEntrySatisfying(
              "reason",
              reason -> assertThat(reason).startsWith("No plan uses it. Hazard entry_size"));
      assertThat(rows.get(3).get("reason")).startsWith("No plan uses it.");
      assertThat(rows.get(1).get("reason")).contains("Replaces a scan", "abs(customer_id) = ?");
      assertThat(rows.get(4))
          .containsEntry("saving_pct", "0.00")
          .doesNotContainEntry("size_bytes", null);
      assertThat(rows.get(5).get("reason")).isEqualTo("The index orders_pkey does this already.");
      assertThat(rows.get(6)).containsEntry("saving_pct", null);
      assertThat(rows.get(6).get("reason")).startsWith("It cannot be simulated");
      rows.forEach(row -> dba.run(row.get("ddl")));
    }
  }

  @Test
  void anIndexThatHasEveryNeededColumnIsReadWithoutAConditionOnIt() {
    try (Client dba =
        Client.withAmaze(
            "CREATE TABLE readings AS SELECT g AS low, g % 97 AS high, repeat('n', 900) AS note FROM generate_series(1, 5000) g",
            "VACUUM ANALYZE readings")) {
      assertThat(
              dba.rows(
                  """
                  SELECT reason FROM amaze_evaluate(ARRAY['CREATE INDEX ON readings (low) INCLUDE (high)'],
                    ARRAY['SELECT sum(low) FROM readings WHERE low + high > 100'])
                  """))
          .singleElement()
          .satisfies(row -> assertThat(row.get("reason")).contains("1 statement that takes 100%"));
    }
  }

  @Test
  void candidatesMergeEachColumnOverTheWorkload() {
    try (Client dba = Client.withAmaze(Client.ORDERS)) {
      dba.repeat(5, "SELECT * FROM orders WHERE customer_id = %d ORDER BY placed");
      dba.run(
          "SELECT a.status, count(*) FROM orders a JOIN orders b ON a.customer_id = b.id WHERE a.customer_id < 9 GROUP BY 1");

      List<Map<String, String>> rows =
          dba.rows("SELECT *, distribution->>'max' AS max FROM amaze_candidates()");

      assertThat(rows)
          .extracting(row -> row.get("column_name"))
          .containsExactlyInAnyOrder("customer_id", "placed", "id", "status");
      Map<String, String> best = rows.get(0);
      assertThat(best)
          .containsEntry("table_name", "public.orders")
          .containsEntry("column_name", "customer_id")
          .containsEntry("statements", "2");
      assertThat(best.get("operators")).contains("<", "=", "JOIN");
      assertThat(Integer.parseInt(best.get("cardinality"))).isCloseTo(4999, withinPercentage(5));
      assertThat(Integer.parseInt(best.get("max"))).isBetween(4900, 4998);
      assertThat(Double.parseDouble(best.get("utility"))).isPositive();
      assertThat(rows)
          .filteredOn(row -> row.get("column_name").equals("id"))
          .singleElement()
          .satisfies(row -> assertThat(row).containsEntry("utility", "0"));
    }
  }
}
