package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

@OnEveryHost
class SavedWorkloadIT {
  private static final String BY_CUSTOMER = "SELECT * FROM orders WHERE customer_id = %d";
  private static final String BY_SHOP = "SELECT * FROM orders WHERE shop_id = %d";
  private static final String CALLS =
      "SELECT calls FROM amaze_explain() WHERE query LIKE '%orders%' ORDER BY query";

  @Test
  void countsEachCallOnceAcrossSavesResetsAndNames() {
    try (Client dba = Client.withAmaze(Client.ORDERS)) {
      String name = "'it''s; --'";
      dba.repeat(3, BY_CUSTOMER);
      dba.repeat(2, BY_SHOP);
      dba.run("SELECT amaze_workload_save(" + name + ")");
      dba.repeat(1, BY_CUSTOMER);
      dba.run("SELECT amaze_workload_save(" + name + ")");
      // Of this database alone, which leaves no mark, and with more calls after it than before.
      dba.resetStatistics();
      dba.repeat(9, BY_CUSTOMER.replace("SELECT", "select"));
      dba.run("SELECT amaze_workload_save(" + name + ")");
      dba.resetStatistics();
      dba.run(
          "CREATE SCHEMA other",
          "CREATE TABLE other.orders AS TABLE orders",
          "ANALYZE other.orders",
          "SET search_path = other, public");
      assertThat(
              dba.value(
                  "SELECT (workload, statements, calls, total_ms, owner) FROM amaze_workload_add("
                      + "'planned', 'SELECT * FROM orders WHERE placed = $1', 50)"))
          .isEqualTo("(planned,1,50,,postgres)");
      dba.run("RESET search_path");

      assertThat(dba.advice("'1GB', workload => 'it''s; --, planned'"))
          .containsExactlyInAnyOrder(
              "public.orders (customer_id)", "public.orders (shop_id)", "other.orders (placed)");
      assertThat(dba.column(CALLS)).containsExactly("13", "50", "2");
      assertThat(dba.column("SELECT query FROM amaze.workload_statements"))
          .noneMatch(query -> query.contains("amaze"));
    }
  }

  @Test
  void aRoleSeesOnlyWhatItCouldSeeItselfAndLendsNothing() {
    try (Client dba = Client.withAmaze(Client.ORDERS)) {
      String role = "analyst_" + dba.database();
      dba.run(
          "CREATE ROLE " + role + " LOGIN IN ROLE pg_read_all_stats",
          "GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA public TO " + role,
          "GRANT SELECT ON orders TO " + role,
          "CREATE TABLE salaries (amount int)");
      dba.repeat(2, BY_CUSTOMER);
      try (Client analyst = dba.as(role)) {
        analyst.repeat(2, BY_SHOP);
        analyst.run(
            "SELECT amaze_workload_save('theirs')",
            "SELECT amaze_workload_add('theirs', 'TABLE salaries')");
        dba.run(
            "REVOKE pg_read_all_stats FROM " + role,
            "SELECT amaze_workload_add('private', 'TABLE orders')");

        assertThat(analyst.column("SELECT column_name FROM amaze_candidates(workload => 'theirs')"))
            .containsExactly("shop_id");
        assertThat(analyst.messages().get(0)).contains("of other roles (postgres)");
        assertThat(analyst.error("SELECT amaze_workload_drop('private')"))
            .satisfies(
                error -> assertThat(error.getMessage()).contains("no saved workload"),
                error -> assertThat(error.getHint()).endsWith(" are \"theirs\"."));
      }

      assertThat(
              dba.column(
                  "SELECT saving_pct > 0 FROM amaze_evaluate(ARRAY['CREATE INDEX ON orders (customer_id)'], workload => 'theirs')"))
          .isEqualTo(List.of("t"));
      assertThat(
              dba.value(
                  "SELECT skipped_because FROM amaze.run_statements WHERE query = 'TABLE salaries'"))
          .contains("permission denied");

      dba.run("DROP OWNED BY " + role, "DROP ROLE " + role);
      assertThat(dba.column("SELECT column_name FROM amaze_candidates(workload => 'theirs')"))
          .containsExactly("customer_id");
      assertThat(dba.messages().get(0)).contains("roles that do not exist (" + role + ")");
      dba.run("SELECT amaze_workload_drop('theirs')");
      assertThat(dba.column("SELECT workload FROM amaze_workload_list()"))
          .containsExactly("private");
    }
  }
}
