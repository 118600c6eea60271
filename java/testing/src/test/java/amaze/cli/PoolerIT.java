package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Arrays;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The command behind a real PgBouncer, which gives each transaction another of two sessions. */
class PoolerIT {
  private static final String PGBOUNCER = "PATH=$PATH:/usr/sbin pgbouncer";
  private static final String SESSIONS =
      "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";

  private static Client dba;

  @BeforeAll
  static void startPooler() {
    Cluster cluster = Cluster.shared();
    boolean installed = cluster.shell(PGBOUNCER + " --version", "").exitCode() == 0;
    if (!installed) {
      System.err.println("Skipped the tests behind a pooler, because pgbouncer is not installed.");
    }
    assumeTrue(installed, "pgbouncer is not installed");

    dba = Client.ofEmptyDatabase(cluster);
    dba.run("CREATE EXTENSION hypopg", "CREATE EXTENSION pg_stat_statements", Client.ORDERS);
    dba.resetStatistics();
    dba.repeat(
        3,
        "SELECT * FROM orders WHERE customer_id = %d AND placed > date '2020-01-01' + interval '1 day'");
    String folder = cluster.environment().get("PGHOST");
    String server = "host=" + folder + " user=postgres dbname=" + dba.database();
    String file =
        cluster.write(
            "pgbouncer.ini",
            String.join(
                "\n",
                "[databases]",
                "by_transaction = " + server + " pool_mode=transaction",
                "unused_so_far = host="
                    + folder
                    + " user=postgres dbname=postgres pool_mode=transaction",
                "by_statement = " + server + " pool_mode=statement",
                "[pgbouncer]",
                "auth_type = any",
                "server_round_robin = 1",
                "listen_port = 6432",
                "unix_socket_dir = " + folder,
                "pidfile = " + folder + "/pgbouncer.pid",
                "logfile = " + folder + "/pgbouncer.log",
                ""));
    cluster.shell(PGBOUNCER + " -qd " + file + "; until pg_isready -p 6432; do sleep 0.1; done");
  }

  @AfterAll
  static void stopPooler() {
    if (dba != null) {
      Cluster.shared().shell("kill -QUIT \"$(cat \"$PGHOST/pgbouncer.pid\")\"");
      dba.close();
    }
  }

  @Test
  void worksInTransactionModeAndLeavesThePoolAsItWas() {
    String twice =
        "psql -XAtp 6432 by_transaction -c \"%1$s\" & psql -XAtp 6432 by_transaction -c \"%1$s\"; wait";
    String meet =
        "DO 'BEGIN WHILE (SELECT count(*) "
            + SESSIONS
            + ") < 2 LOOP PERFORM pg_sleep(0.02), pg_stat_clear_snapshot(); END LOOP; END'";
    Cluster.shared().shell(twice.formatted(meet));
    assertThat(dba.value("SELECT count(*) " + SESSIONS)).isEqualTo("2");
    assertThat(through("by_transaction", "init").exitCode()).isZero();

    Outcome outcome = through("by_transaction", "recommend", "--budget", "1GB", "--format", "sql");

    assertThat(outcome.text()).contains("ON public.orders (customer_id");
    assertThat(dba.value("SELECT count(*) FROM amaze.run_indexes")).isEqualTo("1");
    String leftOver =
        "SELECT current_setting('lock_timeout'), (SELECT count(*) FROM hypopg()), (SELECT count(*) FROM pg_prepared_statements),"
            + " (SELECT count(*) FROM pg_proc WHERE proname LIKE 'amaze%'), pg_sleep(0.3)";
    assertThat(Cluster.shared().shell(twice.formatted(leftOver)).lines())
        .containsExactly("0|0|0|0|", "0|0|0|0|");
  }

  /** The pool is empty, so the session that it lends is as new as a proxy's would be. */
  @Test
  void changesNoIndexEvenThroughANewSession() {
    Outcome outcome = through("unused_so_far", "tune", "--budget", "1GB");

    assertThat(outcome.err()).contains("cannot change indexes through a pooler");
  }

  @Test
  void explainsWhyNotInStatementMode() {
    Outcome outcome = through("by_statement", "recommend", "--budget", "1GB");

    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.err())
        .contains("a pooler that refuses transactions", "session or transaction mode");
  }

  private static Outcome through(String pool, String... arguments) {
    String[] all = Arrays.copyOf(arguments, arguments.length + 1);
    all[arguments.length] = "port=6432";
    return Cluster.shared().amaze(pool, all);
  }
}
