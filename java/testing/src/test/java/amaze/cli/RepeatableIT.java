package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** If the library stopped working, the other tests would only fail now and then. */
@DisabledIfSystemProperty(
    named = "amaze.image",
    matches = ".+",
    disabledReason = "a server in a container goes without the library")
class RepeatableIT {
  @Test
  void aWaitIsNotRecordedTheSampleRepeatsAndCountersAreFlushed() {
    try (Client dba = Client.withPromptCounters(Client.ORDERS)) {
      String bounds =
          "SELECT histogram_bounds FROM pg_stats WHERE tablename = 'orders' AND attname = 'id'";
      String first = dba.value(bounds);
      dba.run("ANALYZE orders");
      assertThat(dba.value(bounds)).isEqualTo(first);

      dba.run("SELECT pg_sleep(0.5) AS idle");
      assertThat(
              dba.column(
                  "SELECT total_exec_time < 250 FROM pg_stat_statements WHERE query LIKE '%AS idle'"))
          .containsExactly("t");

      if (dba.serverVersion() >= 15) {
        dba.repeat(3, "SELECT FROM orders WHERE id = %d");
        assertThat(dba.value("SELECT pg_stat_get_numscans('orders_pkey'::regclass)"))
            .isEqualTo("3");
      }
    }
  }
}
