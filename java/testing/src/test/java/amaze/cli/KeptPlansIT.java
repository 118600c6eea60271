package amaze.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A tuning run plans again only what has changed since the last one. */
class KeptPlansIT {
  private static final String KEPT = "SELECT question FROM amaze.kept_plans";

  @AutoClose
  private final Client dba =
      Client.withPromptCounters(
          Client.ORDERS,
          "CREATE TABLE parcels AS TABLE orders",
          "CREATE TABLE returns AS TABLE orders",
          "ANALYZE");

  @Test
  void reusesPlansWhileTheirStatisticsHoldAndStoresNoValue() throws IOException {
    for (String table : List.of("orders", "parcels", "returns")) {
      dba.repeat(
          5,
          "SELECT id FROM "
              + table
              + " WHERE customer_id = %d AND shop_id < 9 AND status = 'held' ORDER BY placed");
      dba.repeat(
          5, "SELECT count(*) FROM " + table + " WHERE shop_id = %d AND placed > '2023-01-01'");
    }
    int first = night(16);
    List<String> kept = dba.column(KEPT);
    assertThat(kept).hasSizeGreaterThan(first / 2);
    for (String hex : dba.column("SELECT encode(plan, 'hex') FROM amaze.kept_plans")) {
      try (var in =
          new InflaterInputStream(new ByteArrayInputStream(HexFormat.of().parseHex(hex)))) {
        assertThat(new String(in.readAllBytes(), UTF_8))
            .contains("Node Type")
            .doesNotContain("'", "held", "shipped")
            .doesNotContainPattern("[=<>] \\d");
      }
    }

    int unchanged = night(12);
    assertThat(unchanged).isLessThan(first / 2);
    assertThat(dba.column(KEPT)).containsExactlyInAnyOrderElementsOf(kept);

    // The column is in no condition, so only the statistics themselves show the change.
    dba.run("ALTER TABLE returns ALTER id SET (n_distinct = 100)", "ANALYZE returns (id)");
    int oneTable = night(9);
    assertThat(oneTable).isStrictlyBetween(unchanged, first);
    assertThat(dba.column(KEPT)).hasSizeLessThan(kept.size() * 5 / 4);
    System.out.println("Planner calls: " + List.of(first, unchanged, oneTable));

    List<String> withKept = dryRun();
    assertThat(withKept).isNotEmpty();
    dba.run("DELETE FROM amaze.kept_plans");
    assertThat(dryRun()).isEqualTo(withKept);
    assertThat(dba.column(KEPT)).isEmpty();
  }

  /** Its planner calls. Each budget is new, so that it searches, and too small for any index. */
  private int night(int kilobytes) {
    dba.run("CALL amaze_tune('" + kilobytes + "kB')");
    assertThat(Builds.indexes(dba)).isEmpty();
    return Integer.parseInt(dba.value("SELECT planner_calls FROM amaze.runs ORDER BY run_id DESC"));
  }

  private List<String> dryRun() {
    dba.run("CALL amaze_tune('10MB', '{\"dry_run\": true}')");
    return dba.column(
        "SELECT concat(ddl, saving_pct) FROM amaze.run_indexes WHERE run_id = (SELECT max(run_id) FROM amaze.runs) ORDER BY rank");
  }
}
