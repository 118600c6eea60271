package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.indicator.ModelFile;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What users have stored, through pg_dump and DROP EXTENSION. */
class DumpIT {
  private static final String TABLES =
      "SELECT oid::regclass FROM pg_class WHERE relnamespace = 'amaze'::regnamespace AND relkind = 'r' AND relname <> 'kept_plans' ORDER BY relname";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pg_dump %s | psql -Xq -v ON_ERROR_STOP=1 %s",
        "pg_dump -Fc %s | pg_restore --exit-on-error -d %s",
        "pg_dump -Fc -f \"$PGDATA/dump\" %s && pg_restore --exit-on-error --jobs 4 -d %s \"$PGDATA/dump\""
      })
  void aRestoredDatabaseHasAllAndKnowsWhichIndexesAreAmazes(String copy) {
    try (Client dba =
            Client.withAmaze(Client.ORDERS, "CREATE INDEX amaze_lookalike ON orders (placed)");
        Client restored = Client.ofEmptyDatabase(Cluster.shared())) {
      dba.repeat(20, "SELECT * FROM orders WHERE customer_id = %d");
      dba.run(
          "SELECT amaze_workload_save('monday')",
          "SELECT * FROM orders WHERE id + shop_id = 7",
          "CALL amaze_tune('1GB', '{\"approve\": [\"entry_size\"]}')",
          "CREATE TABLE twins AS SELECT g AS n FROM generate_series(1, 100) g; CREATE INDEX ON twins (n); CREATE INDEX ON twins (n)",
          "SELECT amaze_redesign(options => '{\"tables\": [\"twins\"]}')",
          "CALL amaze_apply(2, '{\"probation\": false}')",
          "INSERT INTO amaze.hidings VALUES (1, 's', 't', 'w', 'c', 7, 8, 9, 'q', now(), 'r')",
          "INSERT INTO amaze.replicas VALUES ('east', 'host=/nowhere', now())",
          "INSERT INTO amaze.replica_readings (name, seen_at) VALUES ('east', now())",
          "INSERT INTO amaze.outcomes VALUES (DEFAULT, now(), 1, 1, 'postgres', '{}', 0.5)",
          "INSERT INTO amaze.model VALUES (true, now(), 1, '\\x"
              + HexFormat.of().formatHex(ModelFile.write(ModelFile.shipped()))
              + "')");

      Cluster.shared().shell(copy.formatted(dba.database(), restored.database()));

      for (String table : dba.column(TABLES)) {
        String digest =
            "SELECT count(*), md5(string_agg(t::text, ',' ORDER BY t::text)) FROM " + table + " t";
        assertThat(dba.rows("SELECT FROM " + table)).as(table).isNotEmpty();
        assertThat(restored.rows(digest)).as(table).isEqualTo(dba.rows(digest));
      }
      restored.run("SELECT amaze_replica_drop('east')", "CALL amaze_revert(1)");
      assertThat(Builds.indexes(restored)).containsExactly("amaze_lookalike", "twins_n_idx");
      assertThat(restored.column("SELECT run_id FROM amaze_recommend('1GB', workload => 'monday')"))
          .containsExactly("3");
      assertThat(restored.messages()).noneMatch(message -> message.startsWith("WARNING"));

      dba.run("DROP EXTENSION amaze");
      assertThat(Builds.indexes(dba))
          .containsExactly("amaze_lookalike", "amaze_orders_customer_id", "twins_n_idx");
    }
  }
}
