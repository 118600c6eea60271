package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.sql.Quoting;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The option measure. */
class MeasureIT {
  private static final String BY_CUSTOMER = "SELECT * FROM orders WHERE customer_id = 7";
  private static final String MEASURE = ", options => '{\"measure\": true}'";

  /** It is true after so many turns of a loop, which neither the planner nor amaze can know. */
  private static final String SPIN =
      """
      CREATE FUNCTION spin(turns int) RETURNS boolean STABLE LANGUAGE plpgsql COST 0.0001
      AS 'DECLARE n bigint := 0; BEGIN WHILE n < turns LOOP n := n + 1; END LOOP; RETURN true; END'
      """;

  /**
   * The planner takes the four columns for independent, and expects a few rows of 40,000. No sample
   * runs sign().
   */
  private static final String[] MISJUDGED = {
    "CREATE TABLE kinds AS SELECT g AS id, k AS a, k AS b, k AS c, k AS d FROM generate_series(1, 80000) g, LATERAL (SELECT g % 2) s (k)",
    "CREATE TABLE facts AS SELECT hashint4(g) & 65535 AS kind, g AS amount FROM generate_series(1, 100000) g",
    "ANALYZE"
  };

  /** In a subplan, whose actual rows hold for one value only, and so do not give the trap away. */
  private static final String JOIN =
      "SELECT (SELECT sum(amount) + n FROM kinds JOIN facts ON kind = id WHERE sign(a) = 1 AND sign(b) = 1 AND c = 1 AND d = n) FROM generate_series(1, 1) n";

  @AutoClose private final Client dba = Client.withAmaze(Client.ORDERS);

  @Test
  void thePlaceOfAnIndexThatSavesLittleGoesToOneThatSavesMore() {
    dba.run(
        SPIN,
        "CREATE TABLE wide AS SELECT g AS n, repeat('w', 200) AS pad FROM generate_series(1, 30000) g",
        "CREATE TABLE narrow AS SELECT g AS n, 60 AS turns FROM generate_series(1, 30000) g",
        "ANALYZE");
    String arguments =
        "'1GB', ARRAY['SELECT spin(3000000 + count(pad)::int) FROM wide WHERE n = 7',"
            + " 'SELECT * FROM narrow WHERE spin(turns) AND n = 7'], max_indexes => 1";
    assertThat(dba.advice(arguments)).containsExactly("public.wide (n)");

    // The two are equally fast.
    assertThat(dba.advice(arguments + MEASURE))
        .singleElement()
        .isIn("public.narrow (n)", "public.narrow (n, turns)");
    assertThat(
            Double.parseDouble(
                dba.value("SELECT saving_pct FROM amaze.runs ORDER BY run_id DESC LIMIT 1")))
        .isBetween(10.0, 85.0);
    assertThat(dba.column("SELECT action FROM amaze_steps()"))
        .anyMatch(step -> step.startsWith("timed 1 index"));
    assertThat(dba.value("SELECT summary FROM amaze.runs ORDER BY run_id DESC LIMIT 1"))
        .contains("(100%), with times measured.");
  }

  /**
   * Nothing predicts what the function costs, and no rule proposes a predicate that most rows pass.
   */
  @Test
  void aModelsSetIsTimedWhateverIsPredictedAndItsAgentsReadTheResult() throws IOException {
    dba.run(
        SPIN,
        "CREATE TABLE wide AS SELECT g AS n, repeat('w', 200) AS pad FROM generate_series(1, 15000) g",
        "CREATE TABLE narrow AS SELECT g AS n, g % 5 < 3 AS open, 100 AS turns FROM generate_series(1, 20000) g",
        "ANALYZE");
    String arguments =
        "'380kB', ARRAY['SELECT * FROM wide WHERE n = 7', 'SELECT * FROM narrow WHERE spin(turns) AND n = 7 AND open']"
            + ", options => '{\"measure\": true, \"min_saving_pct\": 0}'";
    List<String> proposal = new ArrayList<>(List.of("narrow (n) WHERE open"));
    try (ScriptedModel model =
        new ScriptedModel(
            ScriptedModel.once(question -> ScriptedModel.changing(proposal, question.ids())))) {
      dba.run("SET amaze.llm_url = '" + model.url() + "'");

      assertThat(dba.advice(arguments)).containsExactly("public.narrow (n) WHERE open");
      assertThat(model.questions().get(2).situation()).contains("reflection agent", "as measured");

      proposal.clear();
      assertThat(dba.advice(arguments)).containsExactly("public.wide (n)");
    }
  }

  @Test
  void aTableThatOnlyAModelIndexesIsNamedBeforeItIsLocked() throws IOException {
    dba.run(
        "CREATE TABLE readings AS SELECT g AS n, repeat('r', 900) AS note FROM generate_series(1, 5000) g",
        "VACUUM ANALYZE readings");
    try (ScriptedModel model =
        new ScriptedModel(
            ScriptedModel.once(
                question -> ScriptedModel.changing(List.of("readings (n)"), List.of())))) {
      dba.run("SET amaze.llm_url = '" + model.url() + "'");

      dba.advice(
          "'1GB', ARRAY['SELECT * FROM orders WHERE customer_id = 7', 'SELECT sum(n) FROM readings']"
              + MEASURE);

      assertThat(dba.messages())
          .anyMatch(message -> message.contains("writes to public.orders are blocked"))
          .anyMatch(message -> message.contains("writes to public.readings are blocked"));
    }
  }

  @Test
  void anIndexThatSlowsOneStatementDoesNotStayAloneThoughItSavesAnotherMore() {
    dba.run(
        SPIN,
        "CREATE TABLE events AS SELECT g AS at, g AS id, 200 AS turns, repeat('e', 200) AS pad FROM generate_series(1, 30000) g ORDER BY hashint4(g)",
        "CREATE TABLE flags AS SELECT g AS id FROM generate_series(29851, 30000) g",
        "ANALYZE");
    // In the order of a B-tree on at, the first flagged event comes after 29,850 others.
    String trapped = "SELECT * FROM events JOIN flags USING (id) ORDER BY at LIMIT 1";
    String lookup = "SELECT * FROM events WHERE spin(turns) AND at BETWEEN 7 AND 9 ORDER BY at";

    List<String> advice =
        dba.advice(
            "'1GB', ARRAY['%s', '%s'], max_indexes => 1, options => '{\"measure\": true, \"skip_tables\": [\"flags\"]}'"
                .formatted(trapped, lookup));

    assertThat(dba.column("SELECT action FROM amaze_steps()"))
        .anyMatch(step -> step.endsWith("but slow down 1 statement"));
    advice.forEach(index -> dba.run("CREATE INDEX ON " + index));
    assertThat(dba.column("EXPLAIN " + trapped)).noneMatch(line -> line.contains("Join Filter"));
  }

  @Test
  void anOwnerWithHypoPgAloneMeasuresAnExpressionAndAWriteAndLeavesNoTrace() {
    try (Client admin = Client.ofEmptyDatabase(Cluster.shared())) {
      String owner = "owner_" + admin.database();
      admin.run(
          "CREATE EXTENSION hypopg",
          "CREATE ROLE " + owner + " LOGIN",
          "GRANT CREATE ON SCHEMA public TO " + owner,
          "CREATE TABLE people WITH (autovacuum_enabled = off) AS SELECT g AS id, md5(g::text) AS name FROM generate_series(1, 50000) g",
          "ALTER TABLE people OWNER TO " + owner,
          "ANALYZE people",
          "INSERT INTO people SELECT -id, name FROM people LIMIT 999");
      String state =
          "SELECT (reltuples, relpages, reloptions, (SELECT array_agg(s.xmin::text ORDER BY staattnum) FROM pg_statistic s WHERE starelid = c.oid),"
              + " (SELECT sum(id) FROM people))::text FROM pg_class c WHERE relname = 'people'";
      String before = admin.value(state);

      JsonNode rows =
          Json.parse(
              Cluster.shared()
                  .amaze(
                      admin.database(),
                      "recommend",
                      "--budget=1GB",
                      "--format=json",
                      "--options={\"measure\": true}",
                      "--queries=SELECT * FROM people WHERE upper(name) = 'AB'; UPDATE people SET id = 0 WHERE id = 77",
                      "user=" + owner)
                  .text());

      assertThat(rows.findValuesAsText("ddl"))
          .hasSize(2)
          .anyMatch(ddl -> ddl.contains("upper(name)"));
      assertThat(rows.findValuesAsText("reason"))
          .allMatch(reason -> reason.contains("Measured: 1 statement went from"));
      assertThat(admin.value(state)).isEqualTo(before);
      assertThat(admin.rows("SELECT FROM pg_indexes WHERE tablename = 'people'")).isEmpty();
    }
  }

  @Test
  void aPlanThatFailsCostsItsOwnIndexAndNoOther() {
    dba.run(
        "CREATE FUNCTION refuse() RETURNS int STABLE LANGUAGE sql AS"
            + " $$SELECT 1 / (count(*) = 0)::int FROM pg_indexes WHERE indexdef ~ 'customer_id'$$");
    String arguments =
        "'1GB', ARRAY['SELECT refuse() FROM orders WHERE customer_id = 7', 'SELECT note FROM orders WHERE placed = ''2020-02-02''']";
    assertThat(dba.advice(arguments)).hasSize(2);

    assertThat(dba.advice(arguments + MEASURE)).containsExactly("public.orders (placed)");
  }

  @Test
  void aStatementThatOutlastsTheTimeLimitIsStopped() {
    String endless = "SELECT pg_sleep(600) FROM orders WHERE id = 1";

    List<String> advice =
        dba.advice(
            "'1GB', ARRAY['"
                + endless
                + "', '"
                + BY_CUSTOMER
                + "'], time_limit => '15s', options => '{\"measure\": true, \"min_saving_pct\": 0}'");

    assertThat(advice).containsExactly("public.orders (customer_id)");
  }

  @Test
  void measuringLeavesOutWhatHurtsAndLeavesNothingBehind() {
    dba.run(MISJUDGED);
    String arguments =
        "'1GB', ARRAY["
            + Quoting.literal(JOIN)
            + ", '"
            + BY_CUSTOMER
            + "', 'DELETE FROM orders WHERE placed = ''2020-02-02''']";
    assertThat(
            dba.advice(
                arguments + ", options => '{\"indicator\": false, \"skip_tables\": [\"kinds\"]}'"))
        .anyMatch(index -> index.contains("facts"));

    List<String> reasons =
        dba.column(
            "SELECT table_name || ' ' || reason FROM amaze_recommend("
                + arguments
                + ", options => '{\"indicator\": false, \"skip_tables\": [\"kinds\"], \"measure\": true}')");

    assertThat(dba.messages())
        .anyMatch(message -> message.matches(".*writes to .*public.facts.* are blocked.*"))
        .anyMatch(
            message ->
                message.matches(
                    "NOTICE: left out public.facts .*Measured: 1 statement went from.*"));
    assertThat(reasons)
        .noneMatch(reason -> reason.startsWith("public.facts"))
        .anyMatch(reason -> reason.matches(".*customer_id.*Measured: 1 statement went from.*"))
        .anyMatch(reason -> reason.matches(".*placed.*Measured: 1 statement went from.*"));
    assertThat(Builds.indexes(dba)).isEmpty();
    assertThat(dba.value("SELECT count(*) FROM orders")).isEqualTo("50000");
  }

  @Test
  void measuringBuildsNothingForARoleThatOnlyReadsAndRunsNoWrite() {
    dba.run(
        "CREATE ROLE measurer LOGIN",
        "GRANT SELECT ON orders TO measurer",
        "GRANT EXECUTE ON FUNCTION amaze_recommend TO measurer",
        "CREATE SEQUENCE ticks");
    String all = "'], options => '{\"measure\": \"all\"}'";
    try (Client reader = dba.as("measurer")) {
      assertThat(reader.advice("'1GB', ARRAY['" + BY_CUSTOMER + all)).hasSize(1);
      assertThat(reader.messages()).anyMatch(message -> message.contains("so none was built"));
    }

    assertThat(dba.advice("'1GB', ARRAY['" + BY_CUSTOMER.replace("*", "nextval(''ticks'')") + all))
        .hasSize(1);
    assertThat(dba.messages()).anyMatch(message -> message.contains("read-only transaction"));
    assertThat(dba.value("SELECT is_called FROM ticks")).isEqualTo("f");
    assertThat(dba.error("SELECT amaze_recommend('1GB', options => '{\"measure\": 1}')").getHint())
        .contains("true, false");
  }

  @Test
  void measuringBuildsOnEveryPartition() {
    dba.run(
        ApplyIT.PARTITIONED,
        "INSERT INTO logs SELECT g % 20, g % 9973, 'x' FROM generate_series(1, 100000) g",
        "ANALYZE logs");

    assertThat(
            dba.column(
                "SELECT reason FROM amaze_recommend('1GB', ARRAY['SELECT * FROM logs WHERE kind = 5000'], options => '{\"measure\": \"all\"}')"))
        .singleElement()
        .asString()
        .contains("Measured: 1 statement went from");
    assertThat(dba.rows("SELECT FROM pg_indexes WHERE tablename LIKE 'logs%'")).isEmpty();
  }
}
