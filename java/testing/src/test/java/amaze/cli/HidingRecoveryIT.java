package amaze.cli;

import static amaze.cli.Hidings.usesIndex;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What is hidden stays so through a crash and a restore, and on a standby. */
class HidingRecoveryIT {
  private static final String TRAPPED = "SELECT note FROM orders WHERE customer_id = 7";
  private static final String OTHER = "SELECT note FROM orders WHERE customer_id = 7 AND id > 0";

  @AutoClose
  private static final Cluster CLUSTER =
      new Cluster(Hidings.PRELOAD, "autovacuum=off", "max_parallel_workers_per_gather=0");

  @AutoClose private Client dba = Client.ofEmptyDatabase(CLUSTER);

  @BeforeEach
  void hideFromOneStatement() {
    dba.run("CREATE EXTENSION amaze CASCADE", Client.ORDERS, TRAPPED);
    hidings(dba).build();
    hidings(dba).hideFrom("SELECT note FROM%", hidings(dba).fingerprint(TRAPPED));
  }

  @Test
  void survivesACrashAndSaysWhatIsExposedWithoutPreloading() throws InterruptedException {
    String backend = dba.value("SELECT pg_backend_pid()");
    CLUSTER.shell("kill -9 " + backend);
    Await.until(30, () -> CLUSTER.log().contains("reinitializing"));
    dba = Await.recovery(60, dba);
    assertThat(usesIndex(dba, TRAPPED)).isFalse();
    assertThat(usesIndex(dba, OTHER)).isTrue();
    assertThat(exposed(dba)).isEmpty();

    restart("compute_query_id=off");
    assertThat(usesIndex(dba, TRAPPED)).isFalse();
    assertThat(exposed(dba)).isEmpty();

    restart("shared_preload_libraries=pg_stat_statements");
    assertThat(usesIndex(dba, TRAPPED)).isTrue();
    assertThat(hidings(dba).<Boolean>ask((hidden, build) -> hidden.isAvailable())).isFalse();
    assertThat(exposed(dba))
        .containsExactly(
            "amaze can no longer hide by_customer on public.orders from the statement"
                + " \"SELECT note FROM orders WHERE customer_id = $1\", because amaze is not preloaded");
    assertThat(dba.column("SELECT prerequisite FROM amaze_check() WHERE NOT ok"))
        .containsExactly("hidden indexes");

    restart("shared_preload_libraries=pg_stat_statements,amaze");
    assertThat(usesIndex(dba, TRAPPED)).isFalse();
  }

  @Test
  void holdsRightAfterARestore() {
    hidings(dba).hide();
    try (Client restored = Client.ofEmptyDatabase(CLUSTER)) {
      CLUSTER.shell(
          "pg_dump -Fc %s | pg_restore --exit-on-error -d %s"
              .formatted(dba.database(), restored.database()));
      restored.run("ANALYZE orders");
      assertThat(usesIndex(restored, OTHER)).isFalse();
      assertThat(exposed(restored)).isEmpty();

      hidings(restored).show();
      assertThat(usesIndex(restored, TRAPPED)).isFalse();
      assertThat(usesIndex(restored, OTHER)).isTrue();
      assertThat(restored.column("SELECT in_effect FROM amaze.hidden_indexes"))
          .containsExactly("t");
    }
  }

  @Test
  void aStandbysCachedPlansFollow() throws InterruptedException {
    String folder = CLUSTER.shell("echo \"$PGHOST/standby\"");
    CLUSTER.shell(
        "pg_basebackup -R --no-sync -c fast -D %1$s; pg_ctl -D %1$s -l %1$s/log -o '-p 5439' start"
            .formatted(folder));
    try {
      Await.until(
          30,
          () -> !dba.rows("SELECT FROM pg_stat_replication WHERE state = 'streaming'").isEmpty());
      // One session on the standby, which waits for the replay of a change on the primary.
      String script =
          """
          PREPARE other AS %s;
          EXPLAIN %s;
          EXPLAIN EXECUTE other;
          \\! psql -Xq -d %s -c 'UPDATE amaze.hidings SET queryid = NULL'
          DO 'BEGIN WHILE (SELECT queryid IS NOT NULL FROM amaze.hidings) LOOP PERFORM pg_sleep(0.02); END LOOP; PERFORM pg_sleep(0.5); END';
          EXPLAIN EXECUTE other;
          """
              .formatted(OTHER, TRAPPED, dba.database());
      String plans =
          CLUSTER
              .shell("psql -XAtq -v ON_ERROR_STOP=1 -p 5439 -d " + dba.database(), script)
              .text();
      assertThat(
              plans
                  .lines()
                  .filter(line -> line.contains(" on orders"))
                  .map(line -> line.startsWith("Seq Scan")))
          .containsExactly(true, false, true);
    } finally {
      CLUSTER.shell("pg_ctl -D " + folder + " -m immediate stop");
    }
  }

  private void restart(String setting) throws InterruptedException {
    CLUSTER.shell("pg_ctl -m fast -l \"$PGDATA/../server.log\" -o '-c " + setting + "' restart");
    dba = Await.recovery(30, dba);
  }

  private static List<String> exposed(Client client) {
    return hidings(client).ask((hidden, build) -> hidden.exposed());
  }

  private static Hidings hidings(Client client) {
    return new Hidings(CLUSTER, client);
  }
}
