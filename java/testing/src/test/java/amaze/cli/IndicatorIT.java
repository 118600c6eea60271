package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The regression indicator in use: its scores and its training. */
class IndicatorIT {
  private static final String BY_CUSTOMER = "SELECT * FROM orders WHERE customer_id = 7";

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

    // As a trial's, verification leaves these ratios alone.
    dba.run(
        "DELETE FROM amaze.model",
        "UPDATE amaze.outcomes SET sketches = sketches || '{\"tried\": true}'",
        "CREATE ROLE indicator_guest LOGIN",
        "GRANT EXECUTE ON PROCEDURE amaze_tune TO indicator_guest");
    try (Client guest = dba.as("indicator_guest")) {
      guest.run("CALL amaze_tune('10MB')");
    }
    dba.run("CALL amaze_tune('10MB', '{\"train\": false}')", "CALL amaze_tune('10MB')");
    assertThat(dba.rows("TABLE amaze.model")).isEmpty();
    dba.run("UPDATE amaze.outcomes SET noted_at = now()", "CALL amaze_tune('10MB')");
    assertThat(dba.messages()).anyMatch(message -> message.contains("learned from 12 outcomes"));
    assertThat(Double.parseDouble(risk("{}"))).isGreaterThan(0.25);
  }

  @Test
  void warnsOfAnIndexInWhoseOrderTheFirstMatchLiesLate() {
    dba.run(Events.TABLE);
    String evaluate =
        "SELECT regression_risk, reason FROM amaze_evaluate(ARRAY['CREATE INDEX ON events (at)'], ARRAY[$$%s$$])";
    Map<String, String> trap = dba.rows(evaluate.formatted(Events.TRAPPED)).get(0);
    Map<String, String> early =
        dba.rows(evaluate.formatted(Events.TRAPPED.replace("BY at", "BY at DESC"))).get(0);

    assertThat(trap.get("reason")).contains("to get slower");
    assertThat(Double.parseDouble(early.get("regression_risk")))
        .isLessThan(Double.parseDouble(trap.get("regression_risk")));
    assertThat(dba.rows(evaluate.formatted(Events.LOOKUP.formatted(7))).get(0).get("reason"))
        .doesNotContain("to get slower");
  }

  private String risk(String options) {
    return dba.value(
        "SELECT regression_risk FROM amaze_evaluate(ARRAY['CREATE INDEX ON orders (placed)'],"
            + (" ARRAY['SELECT id, note FROM orders WHERE placed = ''2020-02-02'''], options => '"
                + options
                + "')"));
  }
}
