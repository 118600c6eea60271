package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.sql.Quoting;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The regression indicator in use: its scores, its training, and the option measure. */
class IndicatorIT {
  private static final String BY_CUSTOMER = "SELECT * FROM orders WHERE customer_id = 7";

  /** The planner takes the four columns for independent, and expects a few rows of 40,000. */
  private static final String[] MISJUDGED = {
    "CREATE TABLE kinds AS SELECT g AS id, k AS a, k AS b, k AS c, k AS d FROM generate_series(1, 80000) g, LATERAL (SELECT g % 2) s (k)",
    "CREATE TABLE facts AS SELECT hashint4(g) & 65535 AS kind, g AS amount FROM generate_series(1, 100000) g",
    "ANALYZE"
  };

  private static final String JOIN =
      "SELECT sum(amount) FROM kinds JOIN facts ON kind = id WHERE abs(a) = 1 AND abs(b) = 1 AND c = 1 AND d = 1";

  @AutoClose private final Client dba = Client.withAmaze(Client.ORDERS);

  @Test
  void aDamagedModelCostsAWarningAndTheShippedOneServes() {
    String shipped = risk("{}");
    dba.run("INSERT INTO amaze.model VALUES (true, now(), 0, 'amaze model\nand no more')");

    assertThat(risk("{}")).isNotNull().isEqualTo(shipped);
    assertThat(dba.messages())
        .anyMatch(
            message ->
                message.matches(
                    "WARNING: the model in amaze.model cannot be used.*damaged HINT.*"));
    assertThat(
            dba.column("SELECT fix FROM amaze_check() WHERE prerequisite = 'indicator' AND NOT ok"))
        .singleElement()
        .asString()
        .contains("amaze_train()");
    assertThat(risk("{\"indicator\": false}")).isNull();
  }

  @Test
  void trainsOnWhatVerificationHasMeasured() {
    Runnable day =
        () ->
            IntStream.rangeClosed(1, 12)
                .forEach(
                    width ->
                        dba.repeat(
                            6,
                            "SELECT "
                                + "id, ".repeat(width)
                                + "note FROM orders WHERE customer_id = %d"));
    assertThat(dba.value("SELECT kept FROM amaze_train()")).isEqualTo("f");
    day.run();
    dba.run("CALL amaze_tune('10MB')");
    day.run();
    dba.run("CALL amaze_verify('{\"dry_run\": true}')");
    assertThat(dba.rows("TABLE amaze.outcomes")).isEmpty();
    dba.run("CALL amaze_verify()", "CALL amaze_verify()");
    assertThat(dba.column("SELECT ratio < 0.5 FROM amaze.outcomes")).hasSize(12).containsOnly("t");
    assertThat(Double.parseDouble(risk("{}"))).isLessThan(0.1);

    // As on a server where such searches are slow.
    dba.run("UPDATE amaze.outcomes SET ratio = 3");
    assertThat(
            dba.rows(
                "SELECT outcomes, kept, loss_after < loss_before AS better FROM amaze_train()"))
        .containsExactly(Map.of("outcomes", "12", "kept", "t", "better", "t"));
    assertThat(Double.parseDouble(risk("{}"))).isGreaterThan(0.25);
    assertThat(dba.value("SELECT held_out FROM amaze_train()")).isEqualTo("0");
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
        .anyMatch(reason -> reason.matches(".*placed.*It could not be measured: no SELECT.*"));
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

  private String risk(String options) {
    return dba.value(
        "SELECT regression_risk FROM amaze_evaluate(ARRAY['CREATE INDEX ON orders (placed)'],"
            + (" ARRAY['SELECT id, note FROM orders WHERE placed = ''2020-02-02'''], options => '"
                + options
                + "')"));
  }
}
