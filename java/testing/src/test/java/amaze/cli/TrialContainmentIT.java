package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.LongSupplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a trial may see and do on a server in use. */
class TrialContainmentIT {
  @AutoClose
  private static final Cluster CLUSTER =
      new Cluster(
          "shared_preload_libraries=pg_stat_statements,amaze",
          "autovacuum=off",
          "max_parallel_workers_per_gather=0");

  @AutoClose private Client dba = Client.withAmaze(CLUSTER, Events.TABLE);

  @Test
  void aWriteIsTimedByItsSearchAndAVolatileFunctionIsNeverCalled() {
    String role = "app_" + dba.database();
    dba.run(
        "CREATE ROLE " + role + " LOGIN",
        "CREATE SEQUENCE tickets",
        "CREATE FUNCTION lock_it() RETURNS int STABLE LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_lock(4711); RETURN 1; END'",
        "CREATE VIEW numbered AS SELECT nextval('tickets'), * FROM events WHERE tag = 'secret7'",
        "GRANT ALL ON events, numbered, tickets TO " + role);
    try (Client application = dba.as(role)) {
      application.repeat(3, "UPDATE events SET visits = visits + 1 WHERE at = %d");
      application.run("TABLE numbered");
      application.repeat(3, "SELECT lock_it() FROM events WHERE tag = 'secret%d'");
      application.run("SELECT pg_advisory_unlock_all()");
    }
    String visits = "SELECT sum(visits) || ' ' || (SELECT last_value FROM tickets) FROM events";
    String before = dba.value(visits);
    Builds.apply(dba, Events.INDEX, "amaze_tag ON events (tag)");

    assertThat(dba.messages())
        .anyMatch(
            line -> line.matches(".*amaze_tag .* is untried: 2 statements .*volatile function.*"));
    assertThat(dba.column("SELECT index_name || ' ' || trial FROM amaze.indexes ORDER BY 1"))
        .containsExactly("amaze_at proved", "amaze_tag untried");
    assertThat(dba.value(visits)).isEqualTo(before);
    assertThat(dba.rows("TABLE amaze.hidden_indexes")).isEmpty();
    assertThat(dba.column("SELECT detail FROM amaze.journal"))
        .noneMatch(line -> line.contains("secret"));
    assertThat(CLUSTER.log()).doesNotContain("secret");
  }

  @Test
  void aFunctionThatThePlannerEvaluatesTakesNoLockThatOutlastsTheRollback() {
    // The planner evaluates a stable function to estimate a condition.
    dba.run(
        "CREATE FUNCTION locked() RETURNS int STABLE LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_lock(4712); RETURN 1; END'",
        "CREATE TABLE seen (locks bigint)",
        "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO public.seen"
            + " SELECT count(*) FROM pg_locks WHERE locktype = ''advisory'' AND objid = 4712; RETURN NULL; END'",
        "CREATE TRIGGER note AFTER DELETE ON amaze.hidings FOR EACH ROW EXECUTE FUNCTION note()");
    dba.repeat(5, Events.LOOKUP);
    String run = Builds.runOf(dba, Events.INDEX);
    dba.run("SELECT tag FROM events WHERE at = locked()", "SELECT pg_advisory_unlock_all()");
    dba.run("CALL amaze_apply(" + run + ")");

    assertThat(dba.column("SELECT locks FROM seen")).containsOnly("0");
  }

  @Test
  void anOwnerWhoMayNotSeeAnotherRolesStatementProvesNothing() {
    String owner = "owner_" + dba.database();
    dba.run(
        "CREATE ROLE " + owner + " LOGIN",
        "ALTER TABLE events OWNER TO " + owner,
        "GRANT CREATE ON SCHEMA public TO " + owner,
        "GRANT USAGE ON SCHEMA amaze TO " + owner,
        "GRANT EXECUTE ON ALL ROUTINES IN SCHEMA public TO " + owner,
        "CREATE VIEW latest AS " + Events.TRAPPED);
    dba.resetStatistics();
    try (Client own = dba.as(owner)) {
      own.repeat(5, Events.LOOKUP);
      String run = Builds.apply(own, Events.INDEX);
      assertThat(dba.column("SELECT trial FROM amaze.indexes")).containsExactly("proved");

      dba.run("SELECT * FROM latest");
      own.run("CALL amaze_revert(" + run + ")", "CALL amaze_apply(" + run + ")");
      assertThat(dba.column("SELECT trial FROM amaze.indexes")).containsExactly("untried");
      assertThat(own.messages()).anyMatch(line -> line.contains("you may not see them"));
    }
  }

  @Test
  void aCallWritesNoMoreTemporaryFilesThanItsRoleMay() {
    String role = "sorter_" + dba.database();
    dba.run(
        "CREATE ROLE " + role + " LOGIN",
        "GRANT SELECT ON events TO " + role,
        "ALTER ROLE " + role + " SET work_mem = '64kB'");
    try (Client sorter = dba.as(role)) {
      sorter.repeat(2, "SELECT count(DISTINCT repeat(tag, 40)) FROM events WHERE at < 3000");
    }
    dba.run("ALTER ROLE " + role + " SET temp_file_limit = '100kB'");
    Builds.apply(dba, Events.INDEX);

    assertThat(dba.messages())
        .anyMatch(line -> line.matches(".* is untried: .*short of resources.*"));
  }

  @Test
  void aStableFunctionStartsNoVolatileOneWhileATrialPlans() {
    dba.run(
        "CREATE FUNCTION loud() RETURNS int LANGUAGE plpgsql AS $$BEGIN RAISE LOG 'loud in %', current_database(); RETURN 1; END$$",
        "CREATE FUNCTION mislabelled() RETURNS int STABLE LANGUAGE plpgsql AS 'BEGIN RETURN loud(); END'");
    dba.repeat(5, Events.LOOKUP);
    String run = Builds.runOf(dba, Events.INDEX);
    dba.run("SELECT tag FROM events WHERE account = 1 AND at = mislabelled()");
    LongSupplier calls =
        () ->
            CLUSTER
                .log()
                .lines()
                .filter(line -> line.endsWith("loud in " + dba.database()))
                .count();
    long before = calls.getAsLong();
    dba.run("CALL amaze_apply(" + run + ")");

    assertThat(calls.getAsLong()).isPositive().isEqualTo(before);
    assertThat(dba.column("SELECT trial FROM amaze.indexes")).containsExactly("proved");
  }
}
