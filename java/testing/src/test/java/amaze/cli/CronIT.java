package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** amaze_schedule, with a real pg_cron that lives in another database. */
class CronIT {
  @Test
  void withoutPgCronTheErrorHasALineForACrontab() {
    try (Client dba = Client.withAmaze(Client.ORDERS)) {
      assertThat(
              dba.error("SELECT amaze_schedule('0 3 * * *', '10%', '{\"window\": \"2h\"}')")
                  .getHint())
          .endsWith(
              "0 3 * * * amaze tune --budget '10\\%' --options '{\"window\":\"2h\"}' "
                  + dba.database());
      assertThat(dba.error("SELECT amaze_schedule('0 3 * * *', '2 gigs')").getMessage())
          .contains("invalid budget");
      assertThat(
              dba.error(
                      "SELECT amaze_schedule('0 3 * * *', '2GB', '{\"skip_tables\": [\"nope\"]}')")
                  .getMessage())
          .contains("nope");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void pgCronFiresATuningRun(boolean inWorker) throws InterruptedException, IOException {
    try (Client probe = new Client(Cluster.shared(), "postgres", "postgres")) {
      assumeTrue(
          !probe.rows("SELECT FROM pg_available_extensions WHERE name = 'pg_cron'").isEmpty(),
          "pg_cron is not installed");
    }
    try (Cluster cluster =
        new Cluster(
            "shared_preload_libraries=pg_stat_statements,pg_cron",
            "listen_addresses=127.0.0.1",
            "port=" + Cluster.freePort(),
            "cron.use_background_workers=" + inWorker)) {
      String database = schedule(cluster, inWorker);
      cluster.shell("pg_ctl -m fast -l \"$PGDATA/../server.log\" restart");
      try (Client home = new Client(cluster, "postgres", "postgres");
          Client owner = new Client(cluster, database, "keeper")) {
        Await.until(
            90,
            () ->
                !home.rows(
                        "SELECT FROM cron.job_run_details WHERE status IN ('succeeded', 'failed')")
                    .isEmpty());
        assertThat(home.value("SELECT status || ' ' || return_message FROM cron.job_run_details"))
            .startsWith("succeeded");
        assertThat(Builds.indexes(owner)).singleElement().asString().contains("customer_id");

        String job = home.value("SELECT command FROM cron.job");
        assertThat(owner.column("SELECT schedule FROM amaze_unschedule()"))
            .containsExactly("@reboot");
        assertThat(home.rows("TABLE cron.job")).isEmpty();
        assertThat(owner.rows("SELECT amaze_unschedule()")).isEmpty();
        try (Client dba = owner.as("postgres")) {
          // A job that is left over must not call what somebody has put in amaze's place.
          dba.run("DROP EXTENSION amaze");
          owner.run(
              "CREATE PROCEDURE amaze_tune(text, jsonb) LANGUAGE plpgsql AS $$ BEGIN RAISE 'called'; END $$");
          dba.run(job);
        }
      }
    }
  }

  /** As a role that is no superuser, which meets each obstacle in turn. Gives the database. */
  private static String schedule(Cluster cluster, boolean inWorker) {
    try (Client home = new Client(cluster, "postgres", "postgres");
        Client dba = Client.ofEmptyDatabase(cluster)) {
      dba.run(
          "CREATE EXTENSION amaze CASCADE",
          "CREATE ROLE keeper LOGIN",
          "GRANT CREATE ON SCHEMA public TO keeper",
          "GRANT EXECUTE ON ALL ROUTINES IN SCHEMA public TO keeper");
      try (Client owner = dba.as("keeper")) {
        owner.run(Client.ORDERS);
        owner.repeat(20, "SELECT * FROM orders WHERE customer_id = %d");
        String daily = "SELECT amaze_schedule('0 3 * * *', '1MB')";
        if (!inWorker) {
          assertThat(owner.error(daily).getHint()).contains("CREATE EXTENSION pg_cron", "crontab");
        }
        home.run("CREATE EXTENSION pg_cron");
        assertThat(owner.error(daily).getHint()).contains("GRANT USAGE ON SCHEMA cron");
        home.run("GRANT USAGE ON SCHEMA cron TO keeper");
        if (!inWorker) {
          assertThat(owner.error(daily).getMessage())
              .startsWith("pg_cron could not log in as \"keeper\"");
          assertThat(home.rows("TABLE cron.job")).isEmpty();
          cluster.allow("host all keeper 127.0.0.1/32 trust");
        }
        owner.run(daily);
        checkWindows(owner);
        owner.run(daily);
        assertThat(owner.error("SELECT amaze_schedule('at three', '1MB')").getHint())
            .contains("five fields");
        assertThat(home.column("SELECT schedule FROM cron.job")).containsExactly("0 3 * * *");
        owner.run("SELECT amaze_schedule('@reboot', '10MB')");
        assertThat(home.column("SELECT username || ' ' || command FROM cron.job"))
            .singleElement()
            .asString()
            .startsWith("keeper DO ")
            .contains("CALL public.amaze_tune('10MB', '{}')");
      }
      return dba.database();
    }
  }

  /** The zone of the caller's own session must not matter, since the job has another. */
  private static void checkWindows(Client owner) {
    owner.run("SET TimeZone = 'America/Lima'", "ALTER ROLE keeper SET TimeZone = 'Asia/Tokyo'");
    assertThat(windowWarnings(owner, "0 3 * * *", "11:00-13:00")).isEmpty();
    assertThat(windowWarnings(owner, "0 3 * * *", "23:00-04:00 UTC")).isEmpty();
    assertThat(windowWarnings(owner, "@daily", "21:00-05:00"))
        .singleElement()
        .asString()
        .contains("starts at 09:00 Asia/Tokyo");
  }

  private static List<String> windowWarnings(Client owner, String schedule, String window) {
    owner.run(
        "SELECT amaze_schedule('%s', '1MB', '{\"window\": \"%s\"}')".formatted(schedule, window));
    return owner.messages().stream()
        .filter(message -> message.contains("outside the window"))
        .toList();
  }
}
