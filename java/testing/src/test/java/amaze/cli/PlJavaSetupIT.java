package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PlJavaSetupIT {
  private static final String HOST = "SELECT detail FROM amaze_check() WHERE prerequisite = 'host'";
  private static final String SETTINGS =
      "SELECT unnest(setconfig) FROM pg_db_role_setting JOIN pg_database d ON d.oid = setdatabase WHERE datname = current_database()";

  @AutoClose private final Client dba = Client.withAmaze();

  @Test
  void untilThenAutoMeansTheSidecarAndPlJavaIsAnError() {
    assertThat(dba.value(HOST)).isEqualTo("the sidecar");

    dba.run("SET amaze.host = pljava");

    assertThat(dba.error("SELECT amaze_recommend('1GB')").getHint())
        .contains("amaze_pljava_setup()");
    assertThat(dba.column("SELECT prerequisite FROM amaze_check() WHERE NOT ok"))
        .containsExactly("host");
  }

  @Test
  void saysWhatIsMissing() {
    assertThat(dba.error("SELECT amaze_pljava_setup('{\"jvm\": 1}')").getHint()).contains("libjvm");
    assertThat(
            dba.error("SELECT amaze_pljava_setup('{\"libjvm\": \"/no/lib/server/libjvm.so\"}')")
                .getHint())
        .contains(Host.hasPlJava() ? "default-jre-headless" : "-pljava");
    assertThat(dba.rows(SETTINGS)).isEmpty();
  }

  @Test
  void listsEachChangeOnceAndHowToTakeItBack() {
    assumeTrue(Host.hasPlJava(), Host.NO_PLJAVA);
    dba.run("ALTER DATABASE " + dba.database() + " SET pljava.vmoptions = '-Xmx300m -Dmine=its'");
    try (Client earlier = dba.as("postgres");
        Client installer = dba.as("postgres")) {
      List<String> before = dba.column(SETTINGS);

      List<String> undo = installer.column("SELECT undo FROM amaze_pljava_setup()");

      assertThat(installer.messages()).anyMatch(message -> message.contains("The sandbox"));
      assertThat(installer.value(HOST)).startsWith("PL/Java");
      assertThat(installer.rows("SELECT * FROM amaze_pljava_setup()")).isEmpty();
      assertThat(installer.value("SHOW pljava.vmoptions"))
          .startsWith("-Xmx300m -Dmine=its -Djava.class.path=");
      assertThat(earlier.value(HOST)).isEqualTo("the sidecar");
      try (Client later = dba.as("postgres")) {
        assertThat(later.value(HOST)).startsWith("PL/Java");
      }

      undo.forEach(dba::run);
      assertThat(dba.column(SETTINGS)).isEqualTo(before);
      assertThat(installer.value(HOST)).isEqualTo("the sidecar");
    }
  }

  @Test
  void eitherExtensionCanBeDroppedWithoutTheOther() {
    assumeTrue(Host.hasPlJava(), Host.NO_PLJAVA);
    dba.run("SELECT amaze_pljava_setup()", "BEGIN", "DROP EXTENSION amaze", "ROLLBACK");

    dba.run("DROP EXTENSION pljava CASCADE");

    assertThat(dba.value(HOST)).isEqualTo("the sidecar");
  }

  @Test
  void autoFallsBackWhenTheJvmHasGone() {
    assumeTrue(Host.hasPlJava(), Host.NO_PLJAVA);
    dba.run("SELECT amaze_pljava_setup()");
    try (Client admin = dba.as("postgres")) {
      admin.run(
          "ALTER DATABASE "
              + dba.database()
              + " SET pljava.libjvm_location = '/no/lib/server/libjvm.so'");
    }

    try (Client later = dba.as("postgres")) {
      assertThat(later.value(HOST)).isEqualTo("the sidecar");
      assertThat(later.messages())
          .anyMatch(message -> message.contains("PL/Java could not start amaze"));
    }
    try (Client mender = dba.as("postgres")) {
      assertThat(mender.rows("SELECT * FROM amaze_pljava_setup()")).hasSize(1);
      assertThat(mender.value(HOST)).startsWith("PL/Java");
    }
  }

  @Test
  void opensTheSandboxToNobodyElse() {
    assumeTrue(Host.hasPlJava(), Host.NO_PLJAVA);
    String role = "coder_" + dba.database();
    dba.run(
        "SELECT amaze_pljava_setup()",
        "CREATE ROLE " + role + " LOGIN IN ROLE pg_read_all_data",
        "GRANT CREATE ON SCHEMA public TO " + role,
        "GRANT USAGE ON LANGUAGE java TO " + role,
        "GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA amaze TO " + role);
    try (Client coder = dba.as(role)) {
      assertThat(coder.error("SELECT amaze.pljava_exchange('S')").getMessage())
          .contains("permission denied");
      assumeFalse(
          dba.value("SHOW pljava.vmoptions").contains("disallow"), "this Java has no sandbox");

      coder.run(
          "CREATE FUNCTION own(bytea) RETURNS bytea LANGUAGE java AS 'amaze.loader.EngineLoader.exchange'",
          "CREATE FUNCTION property(text) RETURNS text LANGUAGE java AS 'java.lang.System.getProperty'");

      assertThat(coder.error("SELECT own('S')").getMessage()).contains("access denied");
      assertThat(coder.error("SELECT property('user.home')").getMessage())
          .contains("access denied");
    }
  }
}
