package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The search, and the time model that it rests on, on a small warehouse whose joins the planner
 * misjudges.
 */
class SearchIT {
  private static final String WAREHOUSE =
      """
      CREATE TABLE days AS SELECT g AS day, g / 30 AS month, repeat('d', 40) AS label FROM generate_series(1, 20000) g;
      CREATE TABLE sales AS
        SELECT g / 4 AS ticket, g * 7 % 997 AS item, g * 13 % 4999 AS buyer, 9000 + g * 11 % 300 AS day,
               g % 89 AS shop, (ARRAY['a', 'b', 'c', 'd'])[1 + g % 4]::char(8) AS kind, repeat('s', 40) AS note
        FROM generate_series(1, 60000) g;
      CREATE TABLE refunds AS SELECT ticket, item, buyer, day FROM sales WHERE (ticket + item) % 3 = 0;
      CREATE TABLE buyers AS SELECT g AS buyer, repeat('b', 60) AS name FROM generate_series(0, 4998) g;
      CREATE UNLOGGED TABLE log AS
        SELECT g AS ordered, CASE WHEN g % 199 = 0 THEN g * 7919::bigint % 150000 ELSE g END AS astray,
               CASE WHEN g % 199 = 0 THEN 1 + g % 500 ELSE 0 END AS rare, repeat('l', 160) AS line
        FROM generate_series(1, 150000) g;
      ANALYZE
      """;

  /** The planner expects one row from the three-column join, and scans the buyers for each. */
  private static final String LOOP =
      "SELECT max((SELECT name FROM buyers WHERE buyers.buyer = sales.buyer))"
          + " FROM sales JOIN refunds USING (ticket, item, buyer) WHERE shop = 3 AND refunds.day < 9100";

  /** The same, because it takes one day's month for any month of a long calendar. */
  private static final String RELAYED_LOOP =
      "SELECT max((SELECT name FROM buyers WHERE buyers.buyer = sales.buyer))"
          + " FROM sales JOIN days USING (day) JOIN days chosen USING (month) WHERE shop = 3 AND chosen.day = 9100";

  private static final String QUERIES =
      "ARRAY[$$"
          + String.join(
              ";",
              LOOP,
              "SELECT * FROM sales WHERE ticket = 7",
              "SELECT * FROM sales WHERE item = 7",
              "SELECT * FROM sales WHERE item = 7 AND shop = 3",
              "SELECT * FROM sales WHERE buyer = 7 OR ticket = 9",
              "SELECT * FROM sales WHERE shop = 3 ORDER BY day LIMIT 5",
              "SELECT * FROM sales WHERE kind = 'a' AND buyer < 20",
              "SELECT * FROM refunds WHERE buyer = 7",
              "SELECT * FROM refunds WHERE ticket = 7",
              "SELECT * FROM days WHERE month = 7",
              "SELECT * FROM sales JOIN days USING (day) WHERE month = 301 AND item < 9")
          + "$$]";

  @AutoClose private static Client dba;

  @BeforeAll
  static void load() {
    dba = Client.withAmaze(WAREHOUSE, "SET max_parallel_workers_per_gather = 0");
  }

  @Test
  void aLargerBudgetNeverPredictsLess() {
    List<Double> savings = new ArrayList<>();
    for (int kilobytes : List.of(300, 700, 1000, 1500, 2500, 9000)) {
      dba.advice("'" + kilobytes + "kB', " + QUERIES);
      savings.add(
          Double.parseDouble(
              dba.value("SELECT saving_pct FROM amaze.runs ORDER BY run_id DESC LIMIT 1")));
    }

    assertThat(savings).isSorted();
    assertThat(Set.copyOf(savings)).hasSizeGreaterThan(4);
  }

  @Test
  void twoSessionsAdviseAsOneDoes() {

    List<String> alone = dba.advice("'9MB', " + QUERIES + ", options => '{\"connections\": 1}'");

    assertThat(dba.advice("'9MB', " + QUERIES)).isEqualTo(alone).hasSizeGreaterThan(4);
    assertThat(alone)
        .noneMatch(index -> index.contains("WHERE"))
        .noneMatch(
            index -> alone.stream().anyMatch(other -> other.startsWith(index.replace(")", ","))));
  }

  @Test
  void anAnswerThatIsCutShortRestsOnPlansThatWereSeen() {
    dba.run("CREATE FUNCTION doze(float8) RETURNS void IMMUTABLE LANGUAGE internal AS 'pg_sleep'");
    String slowToPlan =
        IntStream.range(0, 5)
            .mapToObj(i -> "SELECT doze(0.6) AS c" + i + " FROM refunds WHERE buyer = 7")
            .collect(Collectors.joining(";"));
    String queries = "ARRAY[$$SELECT * FROM sales WHERE item = 7;" + slowToPlan + "$$]";
    String costs = "SELECT query || cost_after FROM amaze_explain() WHERE skipped_because IS NULL";

    List<String> advice = dba.advice("'9MB', " + queries + ", time_limit => '6.8 s'");
    assertThat(dba.messages()).anyMatch(message -> message.contains("cut the search short"));
    List<String> promised = dba.column(costs);
    dba.run(
        "SELECT amaze_evaluate(ARRAY['CREATE INDEX ON "
            + String.join("', 'CREATE INDEX ON ", advice)
            + "'], "
            + queries
            + ")");

    assertThat(advice).contains("public.sales (item)");
    assertThat(dba.column(costs)).containsAll(promised);
  }

  @Test
  void aSlowerPlanIsNamedInTheReason() {
    Map<String, String> row =
        dba.rows(
                "SELECT * FROM amaze_evaluate(ARRAY['CREATE INDEX ON days (day)'],"
                    + " ARRAY[$$SELECT * FROM days WHERE month > 600 ORDER BY day LIMIT 5$$])")
            .get(0);

    assertThat(Double.parseDouble(row.get("saving_pct"))).isNegative();
    assertThat(row.get("reason")).contains("It leads to slower plans.").endsWith("to get slower.");
  }

  @Test
  void aLoopOverAWholeIndexIsForeseen() {
    String query =
        "SELECT max(line) FROM sales JOIN refunds USING (ticket, item, buyer) JOIN log ON astray = ticket WHERE shop = 3";

    assertThat(
            dba.value(
                "SELECT reason FROM amaze_evaluate(ARRAY['CREATE INDEX ON log (ordered, astray)'], ARRAY[$$"
                    + query
                    + "$$])"))
        .contains("It leads to slower plans.");
  }

  @Test
  void aPartialIndexThatIsReadInOrderIsNotTakenForTheWholeTable() {
    String saving =
        dba.value(
            "SELECT saving_pct FROM amaze_evaluate(ARRAY['CREATE INDEX ON log (ordered) WHERE rare > 0'],"
                + " ARRAY['SELECT * FROM log WHERE rare > 5 ORDER BY ordered LIMIT 50'])");

    assertThat(Double.parseDouble(saving)).isGreaterThan(80);
  }

  @Test
  void blockRangesNeedMoreThanCorrelation() {
    assertThat(dba.column("SELECT correlation > 0.95 FROM pg_stats WHERE tablename = 'log'"))
        .containsOnly("t");
    assertThat(
            dba.advice(
                "'200kB', ARRAY['SELECT * FROM log WHERE ordered BETWEEN 5 AND 900',"
                    + " 'SELECT * FROM log WHERE astray BETWEEN 5 AND 900', 'SELECT * FROM log WHERE rare > 0']"))
        .filteredOn(index -> index.contains("brin"))
        .containsExactly("public.log USING brin (ordered)");
  }

  @ParameterizedTest
  @ValueSource(strings = {LOOP, RELAYED_LOOP})
  void aLoopThatThePlannerThinksRunsOnceIsMended(String query) {

    double saving =
        Double.parseDouble(
            dba.value(
                "SELECT saving_pct FROM amaze_evaluate(ARRAY['CREATE INDEX ON buyers (buyer)'], ARRAY[$$"
                    + query
                    + "$$])"));
    double byCost =
        Double.parseDouble(
            dba.value("SELECT 100 * (1 - cost_after / cost_before) FROM amaze_explain()"));

    assertThat(byCost).isLessThan(10);
    assertThat(saving).isGreaterThan(50);
  }
}
