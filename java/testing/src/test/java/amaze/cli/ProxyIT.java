package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The command behind a proxy that announces another process id than the backend's. */
class ProxyIT {
  private static final String BUILT =
      "SELECT count(*) FROM pg_index WHERE indrelid = 'orders'::regclass AND NOT indisprimary";
  private static final String WAITING =
      "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";

  private Client dba;
  private KeyRewritingProxy proxy;

  @BeforeEach
  void start() throws IOException {
    dba = Client.ofEmptyDatabase(Cluster.shared());
    dba.run("CREATE EXTENSION hypopg", "CREATE EXTENSION pg_stat_statements", Client.ORDERS);
    proxy = new KeyRewritingProxy(Cluster.shared());
    through("init").text();
    dba.resetStatistics();
    dba.repeat(20, "SELECT * FROM orders WHERE customer_id = %d");
  }

  @AfterEach
  void stop() throws IOException {
    proxy.close();
    dba.close();
  }

  @Test
  void aTuningRunBuildsItsIndex() {
    through("tune", "--budget", "1GB").text();

    assertThat(dba.value(BUILT + " AND indisvalid")).isEqualTo("1");
    assertThat(proxy.rewritten()).isGreaterThan(2);
  }

  @Test
  void aBuildThatWouldHoldUpTheApplicationIsCanceled() throws Exception {
    through("recommend", "--budget", "1GB").text();
    try (Client old = dba.as("postgres");
        Client migration = dba.as("postgres")) {
      old.run("BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT 1");
      CompletableFuture<Outcome> apply =
          CompletableFuture.supplyAsync(() -> through("apply", "--run-id=1"));
      Await.until(60, () -> apply.isDone() || !dba.value(WAITING).equals("0"));
      assertThat(apply).isNotDone();

      // The old snapshot keeps the build waiting, so only a cancel can free the table.
      migration.run("SET lock_timeout = '20s'", "ALTER TABLE orders ADD COLUMN added int");
      old.run("COMMIT");

      apply.join();
    }
    assertThat(dba.value(BUILT + " AND NOT indisvalid")).isEqualTo("0");
  }

  private Outcome through(String... arguments) {
    List<String> all = new ArrayList<>(List.of(arguments));
    all.add(proxy.connection());
    return Cluster.shared().amaze(dba.database(), all.toArray(String[]::new));
  }
}
