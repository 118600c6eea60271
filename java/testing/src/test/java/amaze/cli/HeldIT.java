package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a night does with an index that has a hazard, and how a DBA approves one. */
class HeldIT {
  private static final String VISITS =
      """
      CREATE TABLE visits AS
      SELECT g AS id, md5(g::text) AS url, md5((-g)::text) AS title, g::text AS code, g % 7 AS site,
             CASE WHEN g % 500 = 0 THEN 'open' WHEN g % 500 = 1 THEN 'stuck' ELSE 'closed' END AS state
      FROM generate_series(1, 30000) g;
      ANALYZE visits
      """;
  private static final String NIGHT = "CALL amaze_tune('1GB')";
  private static final String BY_TITLE = "SELECT * FROM visits ORDER BY title LIMIT 1 + %d % 3";
  private static final String BY_CODE = "SELECT * FROM visits WHERE code::int = %d";

  @AutoClose private final Client dba = Client.withAmaze(VISITS, Hostile.FUNCTIONS);

  @Test
  void buildsSafeFormsAndHoldsTheRestUntilItIsNamed() {
    dba.repeat(10, "SELECT * FROM visits WHERE url = md5('%d')");
    dba.repeat(10, "SELECT * FROM visits WHERE state = 'open'");
    dba.repeat(10, BY_CODE);

    dba.run(NIGHT);

    assertThat(dba.column("SELECT substring(ddl FROM ' ON public.visits (.*);') FROM amaze.builds"))
        .containsExactlyInAnyOrder(
            "USING hash (url)", "(id)" + Client.FULL_PAGES + " WHERE state <> 'closed'");
    assertThat(
            dba.column(
                "SELECT index_name FROM amaze.held WHERE saving_pct > 5 AND hazard LIKE '%failing_expression%CHECK%'"))
        .containsExactly("amaze_visits_code");
    assertThat(dba.value("SELECT concat_ws(' ', outcome, held, planned_pct) FROM amaze.status"))
        .isEqualTo("done 1 100.00");
    dba.run(
        "BEGIN; INSERT INTO visits (url, code, state) VALUES (noise(9000), 'none', noise(9000)); ROLLBACK");

    dba.run("CALL amaze_apply(1)");
    assertThat(Builds.indexes(dba)).hasSize(2);
    dba.run("CALL amaze_apply(1, '{\"indexes\": [\"amaze_visits_code\"]}')", NIGHT);
    assertThat(Builds.indexes(dba)).contains("amaze_visits_code");
    assertThat(dba.column("SELECT index_name FROM amaze.held")).doesNotContain("amaze_visits_code");
  }

  @ParameterizedTest
  @ValueSource(strings = {"entry_size", "visits.title"})
  void oneApprovalServesAColumnOrAWholeHazard(String what) {
    dba.repeat(10, BY_TITLE);
    dba.repeat(10, BY_CODE);
    assertThat(dba.error("CALL amaze_tune('1GB', '{\"approve\": [\"visits.titel\"]}')").getHint())
        .contains("entry_size");

    dba.run("CALL amaze_tune('1GB', '{\"approve\": [\"" + what + "\"]}')");

    assertThat(Builds.keys(dba)).containsExactly("title");
    assertThat(dba.column("SELECT index_name FROM amaze.held"))
        .containsExactly("amaze_visits_code");
  }

  @Test
  void aConstraintReleasesAnIndexAndItsLossTakesTheIndexAway() {
    dba.repeat(10, BY_TITLE);
    dba.run(NIGHT);
    assertThat(Builds.indexes(dba)).isEmpty();

    dba.run(dba.value("SELECT substring(hazard FROM 'ALTER TABLE .*') FROM amaze.held"), NIGHT);
    assertThat(Builds.keys(dba)).containsExactly("title");
    assertThat(dba.value("SELECT held FROM amaze.status")).isEqualTo("0");

    // As on a server without the triggers.
    dba.run(
        "ALTER EVENT TRIGGER amaze_after_drop DISABLE",
        "ALTER TABLE visits DROP CONSTRAINT visits_title_check",
        NIGHT);
    assertThat(dba.column("SELECT fate FROM amaze.builds")).containsExactly("unsafe");
    assertThat(dba.column("SELECT index_name FROM amaze.held"))
        .containsExactly("amaze_visits_title");
  }

  @Test
  void anApprovalHoldsOnlyForItsRolesTables() {
    String role = "stranger_" + dba.database();
    dba.run(
        "CREATE ROLE " + role,
        "INSERT INTO amaze.approvals VALUES (now(), '" + role + "', 'entry_size')");
    dba.repeat(10, BY_TITLE);

    dba.run(NIGHT);

    assertThat(dba.column("SELECT index_name FROM amaze.held"))
        .containsExactly("amaze_visits_title");
  }

  @Test
  void aFailedBuildLeavesItsClassInTheJournalAndNoValue() {
    dba.run(
        "CREATE FUNCTION strict_code(text) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$BEGIN"
            + " IF $1 ~ '^[A-Z]' THEN RAISE feature_not_supported USING MESSAGE = 'bad code ' || $1; END IF; RETURN $1; END$$");
    String run =
        Builds.runOf(
            dba, "cast_code ON visits ((code::int))", "own_code ON visits (strict_code(code))");
    dba.run("INSERT INTO visits (code) VALUES ('SEC' || 'RET')");

    assertThat(dba.error("CALL amaze_apply(" + run + ")").getMessage()).doesNotContain("SECRET");

    assertThat(dba.column("SELECT detail FROM amaze.journal WHERE action = 'failed'").toString())
        .contains("22P02", "0A000");
    assertThat(Cluster.shared().shell("pg_dump -T 'public.*' " + dba.database()))
        .contains("22P02")
        .doesNotContain("SECRET");
  }
}
