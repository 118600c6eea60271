package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** "amaze metrics", and the example alert rules. */
class MetricsIT {
  private static final Path RULES = Cluster.ROOT.resolve("docs/alerts.yml");

  @AutoClose private final Client dba = Client.withAmaze(Client.ORDERS);

  @Test
  void aMonitoringRoleSeesTheNightsAndTheSavings() throws IOException, InterruptedException {
    dba.run("CREATE ROLE metrics_reader LOGIN");
    Outcome refused = metrics(dba.database(), "metrics_reader");
    assertThat(refused.exitCode()).isOne();
    dba.run(refused.err().replaceFirst("(?s).*HINT: ", ""));
    String label = "{database=\"" + dba.database() + "\"";
    assertThat(metrics(dba.database(), "metrics_reader").text())
        .contains("amaze_history_present" + label + "} 1", "amaze_owned_bytes" + label + "} 0")
        .doesNotContain("amaze_night", "timestamp", "amaze_budget", "amaze_saving");

    String lookUp = "SELECT * FROM orders WHERE customer_id = %d";
    dba.repeat(30, lookUp);
    dba.run("CALL amaze_tune('10MB')");
    assertThat(metrics(dba.database(), "metrics_reader").text())
        .contains("amaze_saving_predicted_ratio")
        .doesNotContain("method=\"verification\"");
    Days.traffic(dba, 30, lookUp);
    dba.run("CALL amaze_tune('10MB')");
    String text = metrics(dba.database(), "metrics_reader").out();

    String verified = dba.value("SELECT trim_scale(verified_pct / 100) FROM amaze.indexes");
    assertThat(text.lines())
        .contains(
            "amaze_night_outcome" + label + ",outcome=\"done\"} 1",
            "amaze_night_outcome" + label + ",outcome=\"failed\"} 0",
            "amaze_budget_bytes" + label + "} 10485760",
            "amaze_owned_bytes" + label + "} " + Builds.bytes(dba),
            "amaze_indexes" + label + ",origin=\"amaze\",verdict=\"helped\"} 1",
            "amaze_saving_measured_ratio" + label + ",method=\"verification\"} " + verified);
    assertThat(text).doesNotContain("orders", "customer_id");
    assertThat(text)
        .contains(
            Pattern.compile("amaze_\\w+")
                .matcher(Files.readString(RULES))
                .results()
                .map(MatchResult::group)
                .toList());
    promtool(text, "check", "metrics");
  }

  @Test
  void eachDatabaseOfTheClusterHasItsSamples() {
    String odd = "\"metrics \"\"odd\"\" \\ name\"";
    dba.run("CREATE DATABASE " + odd);
    try (Client plain = Client.ofEmptyDatabase(Cluster.shared())) {
      dba.run("CREATE ROLE history_owner LOGIN");
      plain.run("GRANT CREATE ON DATABASE " + plain.database() + " TO history_owner");
      MigrationToolsIT.inThisJvm(plain.database(), "history_owner", "init").text();
      // A superuser must not run that role's views, and a monitoring role has nothing to lose.
      assertThat(metrics(plain.database(), "postgres").err()).contains("lacks this one's rights");
      plain.run(
          "CREATE ROLE cluster_reader LOGIN IN ROLE pg_monitor",
          "GRANT USAGE ON SCHEMA amaze TO cluster_reader",
          "GRANT SELECT ON amaze.status, amaze.held, amaze.indexes, amaze.nights TO cluster_reader");
      String text =
          MigrationToolsIT.inThisJvm("postgres", "cluster_reader", "metrics", "--all-databases")
              .out();

      assertThat(text.lines())
          .contains(
              "amaze_history_present{database=\"metrics \\\"odd\\\" \\\\ name\"} 0",
              "amaze_held_indexes{database=\"" + plain.database() + "\"} 0",
              "amaze_up{database=\"" + dba.database() + "\"} 0");
      promtool(text, "check", "metrics");
    } finally {
      dba.run("DROP DATABASE " + odd + " WITH (FORCE)");
    }
  }

  @Test
  void theAlertRulesFireWhenTheyShould() {
    promtool("", "check", "rules", RULES.toString());
    promtool(
        "",
        "test",
        "rules",
        Cluster.ROOT + "/java/testing/src/test/resources/amaze/cli/alerts-test.yml");
  }

  private static Outcome metrics(String database, String user) {
    return MigrationToolsIT.inThisJvm(database, user, "metrics");
  }

  private static void promtool(String input, String... arguments) {
    List<String> command =
        Stream.concat(Stream.of("env", "promtool"), Stream.of(arguments)).toList();
    Outcome outcome = Outcome.of(command, Map.of(), input);
    assumeTrue(outcome.exitCode() != 127, "promtool is not installed");
    assertThat(outcome.exitCode()).as(outcome.out() + outcome.err()).isZero();
  }
}
