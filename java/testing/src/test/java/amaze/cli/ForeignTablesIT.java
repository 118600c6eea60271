package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ForeignTablesIT {
  @Test
  void aForeignTableGetsAReasonAndTheTableThatItJoinsGetsAdvice() {
    try (Client dba =
        Client.withAmaze(
            Client.ORDERS,
            "CREATE EXTENSION file_fdw",
            "CREATE SERVER files FOREIGN DATA WRAPPER file_fdw",
            "CREATE FOREIGN TABLE remote (id int) SERVER files OPTIONS (filename '/dev/null')")) {
      assertThat(
              dba.advice(
                  "'1GB', ARRAY['SELECT * FROM remote WHERE id = $1', 'SELECT * FROM orders LEFT JOIN remote USING (id) WHERE customer_id = $1']"))
          .containsExactly("public.orders (customer_id)");
      assertThat(dba.column("SELECT skipped_because FROM amaze_explain() WHERE query !~ 'orders'"))
          .singleElement()
          .asString()
          .contains("foreign tables");
      assertThat(
              dba.error("SELECT amaze_evaluate(ARRAY['CREATE INDEX ON remote (id)'])").toString())
          .contains("foreign table");
      dba.run("SELECT amaze_recommend('1GB', ARRAY['SELECT * FROM remote WHERE id = 1'])");
      assertThat(dba.messages()).anyMatch(message -> message.contains("only foreign tables"));

      dba.run(
          "CREATE TABLE mixed (id int, buyer int) PARTITION BY RANGE (id)",
          "CREATE FOREIGN TABLE archived PARTITION OF mixed FOR VALUES FROM (MINVALUE) TO (0) SERVER files OPTIONS (filename '/dev/null')",
          "CREATE TABLE recent PARTITION OF mixed DEFAULT",
          "INSERT INTO recent SELECT g, g FROM generate_series(1, 30000) g",
          "ANALYZE mixed");
      assertThat(dba.advice("'1GB', ARRAY['SELECT * FROM mixed WHERE buyer = $1']"))
          .containsExactly("public.recent (buyer)");
    }
  }
}
