package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Follows docs/partitions.md with eight months of events, and a partition for the ninth. */
class HotPartitionsIT {
  private static final List<String> PAGE = DocPage.statements("partitions.md");
  private static final String OF_MONTH = "SELECT * FROM events WHERE month = %s AND account = %%d";

  @AutoClose
  private final Client dba =
      Client.withPromptCounters(
          "CREATE TABLE events (month int, account int, note text) PARTITION BY RANGE (month)",
          IntStream.rangeClosed(1, 9)
              .mapToObj(HotPartitionsIT::partition)
              .collect(Collectors.joining("; ")),
          rows(1, 8));

  @Test
  void theIndexFollowsTheTrafficFromPartitionToPartition() {
    day(OF_MONTH.formatted(8));
    assertThat(dba.column(PAGE.get(0))).containsExactly("public.events_8", "public.events_9");
    // The index of the whole table would take five times this.
    assertThat(dba.advice("'300kB'"))
        .containsExactly("public.events_8 (account)", "public.events_9 (account)");

    dba.run(PAGE.get(1));
    day(OF_MONTH.formatted(8));
    dba.run(partition(10), PAGE.get(1));
    assertThat(indexes())
        .containsExactly(
            "public.events_10 waiting", "public.events_8 helped", "public.events_9 unknown");

    dba.run(rows(9, 9));
    for (int night = 0; night < 2; night++) {
      Days.pass(dba, 20);
      day(OF_MONTH.formatted(9));
      dba.run("CALL amaze_tune('1GB', '{\"retire_after\": \"30 days\"}')");
    }
    assertThat(dba.column(PAGE.get(2))).containsExactly("public.events_10", "public.events_9");
  }

  @Test
  void theNextPartitionLosesAnIndexThatHasHarmed() {
    day(OF_MONTH.formatted(8));
    dba.run(PAGE.get(1));
    dba.run(
        "DROP INDEX amaze_events_account",
        "UPDATE amaze.builds SET state = 'gone', fate = 'reverted', ended_at = now() WHERE table_name = 'public.events_8'");

    dba.run("CALL amaze_verify()");

    assertThat(dba.column("SELECT fate FROM amaze.builds ORDER BY table_name"))
        .containsExactly("reverted", "taken back");
  }

  @Test
  void aGenericPlanIsServedByTheCountersAndUsesTheIndex() {
    dba.run(
        "SET plan_cache_mode = force_generic_plan",
        "PREPARE p (int, int) AS SELECT * FROM events WHERE month = $1 AND account = $2");
    day("EXECUTE p (3, %d)");

    assertThat(dba.column(PAGE.get(0))).containsExactly("public.events_3");
    dba.run("CALL amaze_apply(" + dba.value("SELECT max(run_id) FROM amaze.runs") + ")");
    assertThat(dba.column("EXPLAIN EXECUTE p (3, 7)").toString()).contains("amaze_events_account");
    assertThat(dba.advice("'1GB'")).isEmpty();

    dba.run("CALL amaze_revert(" + dba.value("SELECT max(run_id) FROM amaze.builds") + ")");
    assertThat(Builds.indexes(dba)).isEmpty();
  }

  @Test
  void statementsThatReadEveryPartitionKeepTheIndexOnTheTable() {
    day(OF_MONTH.formatted(8));
    day("SELECT note FROM events WHERE account = %d");
    assertThat(dba.column(PAGE.get(0))).containsExactly("public.events");

    dba.resetStatistics();
    dba.run("SELECT pg_stat_reset()");
    IntStream.rangeClosed(1, 8).forEach(month -> dba.repeat(10, OF_MONTH.formatted(month)));
    dba.flushCounters();
    assertThat(dba.column(PAGE.get(0))).containsExactly("public.events");
  }

  private List<String> indexes() {
    return dba.rows(PAGE.get(2)).stream().map(row -> String.join(" ", row.values())).toList();
  }

  private void day(String statement) {
    dba.repeat(50, statement);
    dba.flushCounters();
  }

  private static String partition(int month) {
    return "CREATE TABLE events_%d PARTITION OF events FOR VALUES FROM (%1$d) TO (%d)"
        .formatted(month, month + 1);
  }

  private static String rows(int first, int last) {
    return "INSERT INTO events SELECT m, g, md5(g::text) FROM generate_series(%d, %d) m, generate_series(1, 8000) g; ANALYZE events"
        .formatted(first, last);
  }
}
