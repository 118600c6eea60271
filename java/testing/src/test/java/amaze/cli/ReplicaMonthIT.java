package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** Nightly tuning of a primary and two replicas, each with its own statements. */
@DisabledIfSystemProperty(
    named = "amaze.image",
    matches = ".+",
    disabledReason = "only the container's user could reach the standby's socket")
class ReplicaMonthIT {
  private static final String ON_PRIMARY = "SELECT * FROM orders WHERE customer_id = %d";
  private static final String ON_EAST = "SELECT count(note) FROM orders WHERE shop_id = %d";
  private static final String ON_WEST =
      "SELECT * FROM orders WHERE placed = date '2020-01-01' + %d";
  private static final String CAMPAIGN = "SELECT * FROM coupons WHERE code = %d";
  private static final int CALLS = 30;

  /** The nights of the events. East is down for longer than an unused index is kept. */
  private record Calendar(
      int nights, String retireAfter, int down, int back, int reset, int failover) {}

  private static final Calendar CALENDAR =
      Boolean.getBoolean("amaze.full")
          ? new Calendar(30, "5 days", 4, 12, 16, 22)
          : new Calendar(7, "36 hours", 3, 5, 6, 7);

  @Test
  void eachServerGetsItsIndexAndKeepsItThroughARestartAResetAndAFailover()
      throws InterruptedException {
    try (Cluster cluster =
            new Cluster(
                Hidings.PRELOAD,
                Repeatable.FLUSH_COUNTERS,
                "autovacuum=off",
                "max_parallel_workers_per_gather=0",
                "wal_keep_size=1GB");
        Client first = new Client(cluster, "postgres", "postgres");
        Standby east = new Standby(cluster, 5433, "-C -S east");
        Standby west = new Standby(cluster, 5434, "")) {
      first.run(
          "CREATE EXTENSION amaze CASCADE",
          Client.ORDERS,
          "CREATE TABLE coupons AS SELECT id AS code, note FROM orders",
          "VACUUM ANALYZE");
      first.resetStatistics();
      first.run(
          "SELECT amaze_replica_add('east', '" + east.conninfo() + "')",
          "SELECT amaze_replica_add('west', '" + west.conninfo() + "')");
      Client dba = first;
      for (int night = 1; night <= CALENDAR.nights(); night++) {
        if (night == CALENDAR.down()) {
          east.stop();
        } else if (night == CALENDAR.back()) {
          east.start();
        } else if (night == CALENDAR.failover()) {
          dba = failOver(cluster, dba, east, west);
        }
        boolean isDown = night >= CALENDAR.down() && night < CALENDAR.back();
        dba.repeat(CALLS, ON_PRIMARY);
        if (night >= CALENDAR.failover()) {
          dba.repeat(CALLS, ON_EAST);
        } else if (!isDown) {
          east.traffic(dba, CALLS, ON_EAST);
        }
        west.traffic(dba, CALLS, ON_WEST, night <= 2 ? CAMPAIGN : ON_WEST);
        if (night == CALENDAR.reset()) {
          west.traffic(dba, 1, "SELECT pg_stat_reset(), pg_stat_statements_reset()");
        }

        dba.run(
            "CALL amaze_tune('20MB', '{\"retire_after\": \"" + CALENDAR.retireAfter() + "\"}')");
        check(dba, night, isDown);
        if (night == CALENDAR.failover()) {
          dba.run("SELECT amaze_replica_drop('east')");
        }
        Days.pass(dba, 1);
      }
      assertThat(
              dba.column(
                  "SELECT concat_ws(' ', substring(ddl FROM '\\((\\w+)'), verdict) FROM amaze.builds"))
          .containsExactlyInAnyOrder(
              "customer_id helped", "shop_id helped", "placed helped", "code helped");
      dba.close();
    }
  }

  private static void check(Client dba, int night, boolean isDown) {
    List<String> warnings =
        dba.messages().stream().filter(each -> each.startsWith("WARNING: the replica")).toList();
    String expected =
        isDown
            ? "\"east\" cannot be read"
            : night == CALENDAR.reset()
                ? "\"west\" has had its statistics reset"
                : night == CALENDAR.failover() ? "\"east\" is the primary itself" : "";
    // Before PostgreSQL 15, a standby loses its scan counters even in a clean restart.
    boolean keepsCounters = dba.serverVersion() >= 15;
    if (!expected.isEmpty()) {
      assertThat(warnings).as("night %d", night).singleElement().asString().contains(expected);
    } else if (keepsCounters || night != CALENDAR.back()) {
      assertThat(warnings).as("night %d", night).isEmpty();
    }
    assertThat(Builds.keys(dba)).as("night %d", night).contains("customer_id", "placed", "shop_id");
    if (night < CALENDAR.back()) {
      assertThat(Builds.keys(dba)).as("night %d", night).contains("code");
    }
    if (night == CALENDAR.back() && keepsCounters) {
      assertThat(dba.column("SELECT fate FROM amaze.builds WHERE table_name = 'public.coupons'"))
          .containsExactly("retired");
    }
  }

  private static Client failOver(Cluster cluster, Client dba, Standby east, Standby west)
      throws InterruptedException {
    try (Client follower = west.follow(dba, "postgres")) {
      Client promoted = east.follow(dba, "postgres");
      cluster.shell("pg_ctl -m fast stop");
      east.promote();
      follower.run(
          "ALTER SYSTEM SET primary_conninfo = '" + east.conninfo() + " user=postgres'",
          "SELECT pg_reload_conf()");
      Await.until(
          30,
          () ->
              !promoted
                  .rows("SELECT FROM pg_stat_replication WHERE state = 'streaming'")
                  .isEmpty());
      return promoted;
    }
  }
}
