package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An apply that stops within a group of rows leaves nothing of that group. */
class GroupsIT {
  @AutoClose private Client dba;
  private String run;

  /** The rows alone, then first and second together, and then one that needs first. */
  @BeforeEach
  void connect() {
    dba =
        Client.withAmaze(
            "CREATE TABLE orders AS SELECT g AS shop_id, g AS customer_id, g AS placed FROM generate_series(1, 100) g",
            "CREATE TABLE codes AS SELECT g::text AS code FROM generate_series(1, 100) g");
    run =
        Builds.runOf(
            dba,
            "alone ON orders (shop_id)",
            "first ON orders (customer_id)",
            "second ON codes ((code::int))",
            "last ON orders (placed)");
    dba.run(
        "UPDATE amaze.run_indexes SET rank = 10 + array_position('{alone,first,second,last}', index_name), saving_pct = 10,"
            + " needs = CASE index_name WHEN 'first' THEN '{second}' WHEN 'alone' THEN '{}' ELSE '{first}' END::text[]",
        "UPDATE amaze.runs SET command = 'recommend'");
  }

  @Test
  void aFailedMemberTakesTheOthersBackAndAWholeGroupStays() {
    dba.run("INSERT INTO codes VALUES ('none')");
    assertThat(dba.error("CALL amaze_apply(" + run + ")").getMessage())
        .contains("1 failed", "1 taken back", "1 skipped");
    assertThat(Builds.indexes(dba)).containsExactly("alone");

    dba.run(
        "DELETE FROM codes WHERE code = 'none'",
        "VACUUM codes",
        "CALL amaze_apply(" + run + ")",
        "CALL amaze_verify()");
    assertThat(Builds.indexes(dba)).containsExactly("alone", "first", "last", "second");
  }

  @Test
  void aWindowThatClosesOnARunOfTheLastReleaseLeavesNoRowThatLosesTime() {
    dba.run(
        "UPDATE amaze.run_indexes SET needs = NULL, saving_pct = CASE index_name WHEN 'first' THEN -8 ELSE 10 END");
    try (Client writer = dba.as("postgres")) {
      writer.run("BEGIN", "LOCK codes IN SHARE MODE");
      assertThat(dba.error("CALL amaze_apply(" + run + ", '{\"window\": \"5s\"}')").getMessage())
          .contains("1 taken back");
    }
    assertThat(Builds.indexes(dba)).containsExactly("alone");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cancel", "terminate"})
  void soDoesACancelOrALostConnection(String how) throws Exception {
    dba.useSidecarProcess();
    try (Client writer = dba.as("postgres");
        Client watcher = dba.as("postgres")) {
      writer.run("BEGIN", "LOCK codes IN SHARE MODE");
      CompletableFuture<String> apply = Builds.inBackground(dba, "CALL amaze_apply(" + run + ")");
      Await.until(
          60,
          () ->
              !watcher
                  .rows("SELECT FROM pg_locks WHERE NOT granted AND relation = 'codes'::regclass")
                  .isEmpty());
      assertThat(Builds.indexes(watcher)).contains("first");

      if (how.equals("cancel")) {
        dba.cancel();
      } else {
        watcher.run(
            "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted AND relation = 'codes'::regclass");
      }

      assertThat(apply.join()).isNotEmpty();
      Await.until(60, () -> Builds.indexes(watcher).equals(List.of("alone")));
    }
  }
}
