package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Partitions that number their columns in four ways, none of them as the table does. */
class PartitionColumnsIT {
  @AutoClose private static Client dba;

  @BeforeAll
  static void connect() {
    dba =
        Client.withAmaze(
            """
            CREATE TABLE trips (zone int, gone int, driver int, rider int, plate varchar(20), open boolean) PARTITION BY LIST (zone);
            ALTER TABLE trips DROP gone;
            CREATE TABLE trips_0 PARTITION OF trips FOR VALUES IN (0);
            CREATE TABLE "Trips 1" (open boolean, plate varchar(20), rider int, driver int, zone int);
            ALTER TABLE trips ATTACH PARTITION "Trips 1" FOR VALUES IN (1);
            CREATE TABLE trips_rest (rider int, zone int, open boolean, driver int, plate varchar(20)) PARTITION BY LIST (zone);
            CREATE TABLE trips_2 PARTITION OF trips_rest FOR VALUES IN (2);
            CREATE TABLE trips_3 (driver int, plate varchar(20), zone int, open boolean, rider int);
            ALTER TABLE trips_rest ATTACH PARTITION trips_3 FOR VALUES IN (3);
            ALTER TABLE trips ATTACH PARTITION trips_rest DEFAULT;
            INSERT INTO trips SELECT g % 4, g % 7, g % 9001, 'P' || g, g % 997 = 0 FROM generate_series(1, 40000) g
            """,
            "VACUUM ANALYZE trips");
  }

  @Test
  void advisesTheColumnThatIsSearched() {
    assertThat(
            dba.advice(
                "'100MB', ARRAY['SELECT plate FROM trips WHERE rider = 5 AND driver > 0', 'SELECT * FROM trips WHERE lower(plate) = ''p7''']"))
        .containsExactlyInAnyOrder("public.trips (rider)", "public.trips (lower((plate)::text))");
  }

  /** One partition that is still read whole would leave a quarter of the cost. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (rider)                       | SELECT * FROM trips WHERE rider = 5
          (rider) INCLUDE (driver)      | SELECT driver FROM trips WHERE rider < 100
          (plate COLLATE "C")           | SELECT * FROM trips ORDER BY plate COLLATE "C" LIMIT 3
          (upper(plate))                | SELECT * FROM trips WHERE upper(plate) = upper(chr(80))
          (driver) WHERE open           | SELECT * FROM trips WHERE open AND driver = 3
          """)
  void everyPartitionUsesTheIndex(String index, String query) {
    dba.run(
        "SELECT amaze_evaluate(ARRAY['CREATE INDEX ON trips "
            + index
            + "'], ARRAY['"
            + query
            + "'])");
    Map<String, String> costs = dba.rows("SELECT * FROM amaze_explain()").get(0);

    assertThat(Double.parseDouble(costs.get("cost_after")))
        .isLessThan(0.2 * Double.parseDouble(costs.get("cost_before")));
  }
}
