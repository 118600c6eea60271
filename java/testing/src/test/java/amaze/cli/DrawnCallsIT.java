package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A trial of a statement whose known calls say little about its other values. */
class DrawnCallsIT {
  @AutoClose
  private static final Cluster CLUSTER =
      new Cluster(
          "shared_preload_libraries=pg_stat_statements,amaze",
          "autovacuum=off",
          "max_parallel_workers_per_gather=0");

  /** Account 77 has the latest rows and enough of them to lure the planner. The others have two. */
  private static final String TABLE =
      """
      CREATE TABLE events AS
      SELECT at, CASE WHEN at > 58000 THEN 77 ELSE 100 + at / 2 END AS account, 'tag' || at AS tag
      FROM generate_series(1, 60000) at ORDER BY at > 58000, md5(at::text);
      CREATE INDEX ON events (account);
      ANALYZE events
      """;

  @Test
  void measureLeavesOutAnIndexThatLeadsOtherValuesIntoASlowPlan() {
    try (Client dba = Client.ofEmptyDatabase(CLUSTER)) {
      dba.createExtension();
      dba.run(TABLE.replace("58000", "580000").replace("60000", "600000"));
      String arguments =
          "'1GB', ARRAY['%s', '%s'], max_indexes => 1"
              .formatted(Events.LOOKUP.formatted(7), Events.TRAPPED.replace("77", "500"));
      assertThat(dba.advice(arguments)).containsExactly("public.events (at)");

      List<String> measured = dba.advice(arguments + ", options => '{\"measure\": true}'");

      assertThat(measured).doesNotContain("public.events (at)");
      assertThat(dba.messages()).anyMatch(each -> each.contains("slow plan for other values"));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 20})
  void anIndexIsHiddenFromOtherValuesOnlyWhileFewCallsAreKnown(int calls) {
    try (Client dba = Client.ofEmptyDatabase(CLUSTER)) {
      dba.createExtension();
      dba.run(TABLE);
      dba.resetStatistics();
      dba.repeat(5, Events.LOOKUP);
      dba.repeat(calls, Events.TRAPPED.replace("77", "500"));

      dba.run("CALL amaze_apply(" + Builds.runOf(dba, Events.INDEX) + ")");

      assertThat(dba.column("SELECT trial FROM amaze.indexes")).containsExactly("proved");
      assertThat(Events.blocks(dba, Events.LOOKUP.formatted(7))).isLessThan(10);
      assertThat(Events.blocks(dba, Events.TRAPPED) < Events.SLOW_BLOCKS).isEqualTo(calls == 1);
      assertThat(dba.column("SELECT reason FROM amaze.hidden_indexes"))
          .hasSize(calls == 1 ? 1 : 0)
          .allMatch(reason -> reason.contains("with other values"));
    }
  }
}
