package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.text.Json;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** The amaze command, with a primary and a standby that have no amaze in them. */
@DisabledIfSystemProperty(
    named = "amaze.image",
    matches = ".+",
    disabledReason = "only the container's user could reach the standby's socket")
class ReplicaIT {
  private static final String QUERY = "SELECT * FROM orders WHERE customer_id = 7";
  private static final String CALLS =
      "SELECT calls FROM amaze.workload_statements WHERE query LIKE '%customer_id%'";

  @Test
  void savesBothServersInOneWorkloadAndReadsTheReplicasCounters() {
    try (Cluster cluster = new Cluster();
        Client dba = new Client(cluster, "postgres", "postgres")) {
      dba.run("CREATE EXTENSION pg_stat_statements", Client.ORDERS, "CREATE INDEX ON orders (id)");
      cluster.amaze("postgres", "init").text();
      String folder = cluster.shell("echo \"$PGHOST/standby\"");
      String replica = "host=" + folder;
      cluster.shell("pg_basebackup -R --no-sync -c fast -D " + folder);
      cluster.shell("pg_ctl -D %1$s -l %1$s/log -o '-k %1$s' start".formatted(folder));
      try {
        String onReplica = "psql -X -h " + folder + " -c '" + QUERY + "'";
        cluster.shell(onReplica + "; " + onReplica);
        dba.repeat(5, QUERY);

        // At once, as jobs of cron would.
        List<CompletableFuture<Outcome>> saves =
            Stream.of("--format=json", "--from=" + replica, "--from=" + replica)
                .map(
                    flag ->
                        CompletableFuture.supplyAsync(
                            () -> cluster.amaze("postgres", "workload", "save", "all", flag),
                            task -> new Thread(task).start()))
                .toList();
        saves.forEach(save -> save.join().text());
        assertThat(dba.column(CALLS)).containsExactly("7");

        cluster.shell("psql -X -h " + folder + " -c 'SELECT pg_stat_statements_reset()'");
        cluster.shell(onReplica + "; " + onReplica + "; " + onReplica);
        cluster.amaze("postgres", "workload", "save", "all", "--from", replica).text();
        assertThat(dba.column(CALLS)).containsExactly("10");
        assertThat(dba.value("SELECT count(*) FROM amaze.workload_sources")).isEqualTo("2");

        assertThat(cluster.amaze("postgres", "workload", "save", "all", replica).err())
            .contains("read-only", "--from");
        assertThat(cluster.amaze("postgres", "tune", "--budget=1GB", replica).err())
            .contains("this server is a standby", "HINT:");
        Outcome unused = cluster.amaze("postgres", "unused", "--format", "json", replica);
        assertThat(Json.parse(unused.text()).findValuesAsText("covered_by"))
            .containsExactly("orders_pkey");
        assertThat(unused.err()).contains("This is a replica");
      } finally {
        cluster.shell("pg_ctl -D " + folder + " -m immediate stop");
      }
    }
  }
}
