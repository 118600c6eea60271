package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fallback indexes are for a budget that holds nothing better, however near the race is. */
@OnEveryHost
class FallbackIndexesIT {
  /**
   * A partial index on the date must not shut a whole one out. With one open sale in 250, an index
   * on the status alone ties with one on status and date. The statistics are exact and the times
   * are set.
   */
  @ParameterizedTest
  @ValueSource(ints = {200, 250})
  void theyGiveWayToOrdinaryIndexesWhateverTheStatementsWeigh(int salesForEachOpenOne) {
    try (Client dba =
        Client.withAmaze(
            "CREATE TABLE sales AS SELECT g AS id, now() - (150000 - g) * interval '5 min' AS at, (g % 1000)::numeric AS total,"
                + (" CASE WHEN g % "
                    + salesForEachOpenOne
                    + " = 0 THEN 'open' ELSE 'done' END::varchar(10) AS status")
                + " FROM generate_series(1, 150000) g",
            "SET default_statistics_target = 500",
            "VACUUM ANALYZE sales")) {
      dba.resetStatistics();
      dba.repeat(20, "SELECT sum(total) FROM sales WHERE at > now() - interval '1 day %d s'");
      dba.repeat(40, "SELECT id FROM sales WHERE status = 'open' ORDER BY at LIMIT 10");
      dba.run("SELECT amaze_workload_save('day')");

      for (int milliseconds : new int[] {40, 150, 10_000}) {
        dba.run(
            "UPDATE amaze.workload_statements SET total_ms = CASE calls WHEN 20 THEN 300 WHEN 40 THEN "
                + milliseconds
                + " ELSE 0 END");
        assertThat(dba.advice("'2GB', workload => 'day'"))
            .as("with %d ms for the open sales", milliseconds)
            .hasSize(2)
            .contains("public.sales (at)")
            .noneMatch(index -> index.contains("brin"));
      }
      assertThat(dba.advice("'200kB', workload => 'day'"))
          .hasSize(2)
          .allMatch(index -> index.contains("brin") || index.contains("WHERE"));
    }
  }
}
