package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.postgresql.util.ServerErrorMessage;

/** Ends a run in every way while the sidecar is in the middle of a statement. */
class SidecarIT {
  private static final String SLOW_CALL =
      "SELECT amaze_recommend('2GB', ARRAY['SELECT * FROM orders WHERE id = slow(%d)'])";
  private static final String SIDECARS =
      "FROM pg_stat_activity WHERE application_name = 'amaze sidecar'";

  private Client dba;
  private Client other;
  private final int logged = Cluster.shared().log().length();

  @BeforeEach
  void connect() {
    dba =
        Client.withAmaze(
            Client.ORDERS,
            "CREATE FUNCTION slow(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep($1); RETURN 1; END'");
    dba.useSidecarProcess();
    other = dba.as("postgres");
  }

  @AfterEach
  void theServerHasNoticedNothing() throws IOException {
    assertThat(other.advice("'2GB', ARRAY['SELECT * FROM orders WHERE customer_id = 1']"))
        .hasSize(1);
    assertThat(Cluster.shared().log().substring(logged))
        .doesNotContain("terminating any other active server processes", "exited with exit code");
    dba.close();
    other.close();
  }

  @Test
  void aLongRunReportsItsProgress() {
    dba.run(SLOW_CALL.formatted(7));

    assertThat(dba.allMessages().get(0)).startsWith("NOTICE: amaze is planning statements, 0 of 1");
  }

  @Test
  void killingTheSidecarFailsThatOneCall() throws Exception {
    ServerErrorMessage error = interrupt(() -> signalSidecar("KILL"));

    assertThat(error.getMessage()).isEqualTo("amaze's sidecar was killed by signal 9");
    assertThat(dba.value("SELECT 1")).isEqualTo("1");
  }

  @Test
  void aCancelLeavesNoProcessBehind() throws Exception {
    assertThat(interrupt(() -> cancel(dba)).getSQLState()).isEqualTo("57014");
  }

  @Test
  void aCancelAlsoEndsASidecarThatHasStopped() throws Exception {
    Callable<?> stopAndCancel =
        () -> {
          signalSidecar("STOP");
          return cancel(dba);
        };

    assertThat(interrupt(stopAndCancel).getSQLState()).isEqualTo("57014");
  }

  @Test
  void endingTheCallersSessionLeavesNoProcessBehind() throws Exception {
    String pid = dba.value("SELECT pg_backend_pid()");

    assertThat(
            interrupt(() -> other.value("SELECT pg_terminate_backend(" + pid + ")")).getSQLState())
        .isEqualTo("57P01");
  }

  @Test
  void endingTheSidecarsSessionFailsThatOneCall() throws Exception {
    ServerErrorMessage error =
        interrupt(() -> other.value("SELECT pg_terminate_backend(pid) " + SIDECARS));

    assertThat(error.getMessage()).contains("amaze's own session was interrupted");
    assertThat(dba.value("SELECT 1")).isEqualTo("1");
  }

  private ServerErrorMessage interrupt(Callable<?> fault) throws Exception {
    CompletableFuture<ServerErrorMessage> call =
        CompletableFuture.supplyAsync(() -> dba.error(SLOW_CALL.formatted(60)));
    Await.until(
        30,
        () ->
            other.value("SELECT count(*) " + SIDECARS + " AND wait_event = 'PgSleep'").equals("1"));
    String worker = Cluster.shared().processes("amaze worker").get(0);
    String sidecar = sidecar();

    fault.call();

    // Before the sleep or the sidecar's statement_timeout would have ended it.
    Await.until(
        12,
        () ->
            call.isDone()
                && Stream.of(worker, sidecar).noneMatch(Cluster.shared()::isAlive)
                && other.value("SELECT count(*) " + SIDECARS).equals("0"));
    return call.get();
  }

  private static String sidecar() {
    return Cluster.shared().processes("sidecar.Sidecar").get(0);
  }

  private static String signalSidecar(String signal) {
    return Cluster.shared().shell("kill -" + signal + " " + sidecar());
  }

  private static boolean cancel(Client client) throws SQLException {
    client.cancel();
    return true;
  }
}
