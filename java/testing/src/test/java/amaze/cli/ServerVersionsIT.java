package amaze.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What pg_stat_statements and EXPLAIN say differently from one major version to the next. */
class ServerVersionsIT {
  @AutoClose private final Client dba = Client.withAmaze(Client.ORDERS);

  @Test
  void readsSubplansHoweverTheyArePrinted() {
    dba.repeat(3, "SELECT * FROM orders WHERE customer_id = (SELECT max(id) + %d FROM orders)");
    dba.repeat(
        3,
        "SELECT * FROM orders WHERE placed = date '2020-01-01' + %d AND shop_id NOT IN (SELECT id FROM orders WHERE id < 5)");

    assertThat(dba.advice("'1GB'"))
        .containsExactlyInAnyOrder("public.orders (customer_id)", "public.orders (placed)");
  }

  @Test
  void aListIsAsLongAsItWasEvenWhereItIsSquashed() {
    String members = IntStream.range(0, 60).mapToObj(Integer::toString).collect(joining(", "));
    dba.run(
        "SELECT note FROM orders WHERE customer_id IN (1, 2, 3)",
        "SELECT id, note FROM orders WHERE customer_id IN (" + members + ")",
        "CREATE INDEX ON orders (customer_id)");
    dba.advice("'1GB'");

    List<String> costs =
        dba.column(
            "SELECT cost_before FROM amaze_explain() WHERE query LIKE '%IN (%' ORDER BY cost_before");

    assertThat(costs).hasSize(2);
    assertThat(Double.parseDouble(costs.get(1)))
        .isGreaterThan(5 * Double.parseDouble(costs.get(0)));
  }

  @Test
  void countsASkipScanWhereTheServerHasOne() {
    // The planner would else read the whole index, on any version.
    dba.run(
        "ALTER DATABASE " + dba.database() + " SET random_page_cost = 40",
        "SET random_page_cost = 40");

    assertThat(savingOnASecondColumn() > 80).isEqualTo(dba.serverVersion() >= 18);
  }

  @Test
  void aSmallIndexServesItsSecondColumnOnAnyVersion() {
    assertThat(savingOnASecondColumn()).isGreaterThan(50);

    dba.run("CREATE INDEX built ON orders (status, customer_id)");
    assertThat(String.join(" ", dba.column("EXPLAIN SELECT * FROM orders WHERE customer_id = 5")))
        .contains("built");
  }

  private double savingOnASecondColumn() {
    return Double.parseDouble(
        dba.value(
            "SELECT saving_pct FROM amaze_evaluate(ARRAY['CREATE INDEX ON orders (status, customer_id)'],"
                + " ARRAY['SELECT * FROM orders WHERE customer_id = 5'])"));
  }

  @Test
  void neverAdvisesAVirtualColumn() {
    assumeTrue(dba.serverVersion() >= 18, "virtual columns came with PostgreSQL 18");
    dba.run(
        "ALTER TABLE orders ADD buyer int GENERATED ALWAYS AS (customer_id + 1) VIRTUAL",
        "ANALYZE orders");
    dba.repeat(3, "SELECT * FROM orders WHERE buyer = %d AND shop_id = 3 ORDER BY buyer");

    dba.column("SELECT ddl FROM amaze_recommend('1GB')").forEach(dba::run);

    assertThat(
            dba.error("SELECT amaze_evaluate(ARRAY['CREATE INDEX ON orders (buyer)'])").getHint())
        .contains("virtual");
  }
}
