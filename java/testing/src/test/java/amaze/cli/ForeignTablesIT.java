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
    }
  }
}
