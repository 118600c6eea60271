package amaze.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import amaze.cli.connect.ConnectionSettings;
import amaze.cli.connect.Connector;
import amaze.spi.AmazeException;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

/** Logging in to a real server over TLS, side by side with that server's own psql. */
class ConnectionIT {
  private static final String RULES =
      """
      local all all trust
      local replication all trust
      hostssl all holder 127.0.0.1/32 cert
      hostssl all careless 127.0.0.1/32 password
      hostssl all tls_only,keeper 127.0.0.1/32 scram-sha-256
      hostnossl all plain_only 127.0.0.1/32 scram-sha-256
      host all reader 127.0.0.1/32 scram-sha-256
      host all all all reject
      """;
  private static final String HOW_CONNECTED =
      """
      SELECT 'in ' || coalesce(version, 'plain') || CASE WHEN pg_is_in_recovery() THEN ' standby' ELSE '' END
      FROM pg_stat_ssl WHERE pid = pg_backend_pid()
      """;

  private static Cluster cluster;
  private static String folder;
  private static String psql;
  private static int port;
  private static int version;

  @BeforeAll
  static void startServer() throws IOException {
    if (!Cluster.IMAGE.isEmpty()) {
      return;
    }
    try (ServerSocket free = listen()) {
      port = free.getLocalPort();
    }
    cluster = new Cluster("listen_addresses=127.0.0.1", "port=" + port);
    psql = cluster.shell("command -v psql");
    folder = cluster.shell("mkdir \"$PGHOST/tls\"; echo \"$PGHOST/tls\"");
    try (InputStream script = ConnectionIT.class.getResourceAsStream("certificates.sh")) {
      cluster.shell("cd " + folder + "; sh", new String(script.readAllBytes(), UTF_8)).text();
    }
    cluster.write("pg_hba.conf", RULES);
    try (Client admin = new Client(cluster, "postgres", "postgres")) {
      for (String role : List.of("reader", "holder", "careless", "tls_only", "plain_only")) {
        admin.run("CREATE ROLE " + role + " LOGIN PASSWORD 'secret-of-role'");
      }
      version = Integer.parseInt(admin.value("SHOW server_version_num")) / 10000;
    }
    set("ssl_key_file", folder + "/server.key");
    set("ssl_cert_file", folder + "/server-chain.crt");
    set("ssl_ca_file", folder + "/root.crt");
    set("ssl", "on");
    // Two certificates end in the second in which they were made.
    cluster.shell("sleep 1");
  }

  @BeforeEach
  void needsALocalServer() {
    assumeTrue(cluster != null, "the server is in a container, and its key files are needed here");
  }

  @AfterAll
  static void stopServer() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvFileSource(resources = "connections.csv", delimiter = '|', quoteCharacter = '`')
  void connectsAsPsqlDoes(String variables, String connection, String expected, String unlike) {
    Map<String, String> environment = environment(requireNonNullElse(variables, ""));
    String text = inFolder(requireNonNullElse(connection, ""));

    String outcome = login(text, environment);

    assertThat(outcome).contains(expected).doesNotContain("secret-", "unexpectedly");
    Outcome reference = psql(text, environment);
    // An older psql lacks some keywords.
    if (hasTodaysPsql() && !reference.err().contains("invalid connection option")) {
      assertThat(outcome.startsWith("in ") == (reference.exitCode() == 0))
          .as("amaze: %s%npsql: %s", outcome, reference)
          .isEqualTo(unlike == null);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "PGREQUIREAUTH=md5, require_auth allows",
    "PGSSLCERTMODE=require, took no client certificate",
    "PGSSLNEGOTIATION=direct, too weak",
    "PGSSLMAXPROTOCOLVERSION=TLSv1.2, in TLSv1.2",
    "PGMINPROTOCOLVERSION=3.2, amaze takes 3.0",
    "PGSSLROOTCERT=system PGSSLMODE=require, too weak",
    "PGSSLROOTCERT=system SSL_CERT_FILE=@/root.crt, in TLSv1.3",
    "PGSSLROOTCERT=system SSL_CERT_DIR=@/authorities, in TLSv1.3",
    "PGSSLROOTCERT=system SSL_CERT_FILE=@/root.crt PGHOST=x.test PGHOSTADDR=127.0.0.1, not for x.test",
    "PGUSER=holder PGSSLCERT=@/rsa.crt PGSSLKEY=@/pkcs8-aes.key, no sslpassword was given"
  })
  void heedsVariablesThatOnlyANewerPsqlKnows(String variables, String expected) {
    assertThat(login("", environment(variables))).contains(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "ssl, off, on, sslmode=require, does not offer TLS HINT: Turn on ssl",
    "ssl, off, on, sslmode=prefer, in plain",
    "ssl_max_protocol_version, TLSv1.2, '', sslmode=require ssl_min_protocol_version=TLSv1.3, TLS failed",
    "ssl_cert_file, @/server-expired.crt, @/server-chain.crt, sslmode=verify-ca sslrootcert=@/root.crt, is valid only from",
    "ssl_cert_file, @/server-of-clients.crt, @/server-chain.crt, sslmode=verify-ca sslrootcert=@/root.crt, no current authority",
    "ssl_cert_file, @/server-plain.crt, @/server-chain.crt, sslmode=verify-full sslrootcert=@/root.crt host=common.test hostaddr=127.0.0.1, in TLSv1.3",
    "ssl_cert_file, @/server-self-signed.crt, @/server-chain.crt, sslmode=verify-full sslrootcert=@/server-self-signed.crt, in TLSv1.3"
  })
  void meetsOtherServersAsPsqlDoes(
      String setting, String value, String usual, String connection, String expected) {
    set(setting, inFolder(value));
    try {
      assertThat(login(inFolder(connection), environment(""))).contains(expected);
      if (hasTodaysPsql()) {
        assertThat(psql(inFolder(connection), environment("")).exitCode() == 0)
            .isEqualTo(expected.startsWith("in "));
      }
    } finally {
      set(setting, inFolder(usual));
    }
  }

  @Test
  void startsTlsDirectlyWhereTheServerCan() {
    assertThat(login("sslmode=require sslnegotiation=direct", environment("")))
        .contains(version >= 17 ? "in TLSv1.3" : "needs PostgreSQL 17");
  }

  @ParameterizedTest
  @CsvSource({"1, true", "0, false"})
  @Timeout(20)
  void tellsAProxyTheHostsNameUnlessAskedNotTo(String sslsni, boolean told) throws Exception {
    try (ServerSocket proxy = listen()) {
      String connection =
          "host=db.test hostaddr=127.0.0.1 sslmode=require sslnegotiation=direct sslsni=%s port=%d"
              .formatted(sslsni, proxy.getLocalPort());
      Future<String> outcome =
          CompletableFuture.supplyAsync(() -> login(connection, environment("")));
      try (Socket client = proxy.accept()) {
        DataInputStream hello = new DataInputStream(client.getInputStream());
        hello.skipNBytes(3);

        assertThat(
                new String(hello.readNBytes(hello.readUnsignedShort()), UTF_8).contains("db.test"))
            .isEqualTo(told);
      }
      assertThat(outcome.get()).contains("could not log in");
    }
  }

  @Test
  void theSidecarLogsInOverVerifiedTls() {
    String conninfo =
        "SET amaze.conninfo = 'host=db.test hostaddr=127.0.0.1 user=keeper password=secret-of-role"
            + " sslmode=verify-full sslrootcert=@/%s'";
    String question = "SELECT count(*) FROM amaze_candidates(ARRAY['SELECT * FROM t WHERE a = 1'])";
    try (Client dba = Client.ofEmptyDatabase(cluster)) {
      dba.run(
          "CREATE EXTENSION amaze CASCADE",
          "CREATE ROLE keeper SUPERUSER LOGIN PASSWORD 'secret-of-role'",
          "CREATE TABLE t AS SELECT generate_series(1, 50000) AS a",
          "ANALYZE t",
          "SET amaze.host = sidecar",
          inFolder(conninfo.formatted("root.crt")));
      assertThat(dba.value(question)).isEqualTo("1");

      dba.run(inFolder(conninfo.formatted("stranger.crt")));
      assertThat(dba.error(question).getMessage()).contains("no current authority");
    }
  }

  /** The jar holds only a part of Bouncy Castle, while the other tests have all of it. */
  @ParameterizedTest
  @CsvSource({"rsa.crt, pkcs1-aes.key", "ec.crt, pkcs8-des.key", "rsa.crt, locked.pk8"})
  void theCommandOpensAnEncryptedKey(String certificate, String key) {
    String connection =
        "user=holder sslcert=@/%s sslkey=@/%s sslpassword=secret-of-key"
            .formatted(certificate, key);

    Outcome outcome =
        Outcome.of(
            List.of(Cluster.ROOT + "/scripts/amaze", "candidates", inFolder(connection)),
            environment(""),
            "");

    assertThat(outcome.err()).doesNotContain("WARNING").contains("is not installed");
  }

  @Test
  void acceptsThePeerThatRunsTheServer() {
    String connection = inFolder("host=@/.. requirepeer=") + cluster.shell("id -un");

    assertThat(login(connection, environment(""))).isEqualTo("in plain");
  }

  @Test
  void picksAStandbyOrAPrimary() {
    String standby = folder + "/standby";
    cluster.shell("pg_basebackup -R --no-sync -c fast -D " + standby);
    cluster.shell("pg_ctl -D %1$s -l %1$s/log -o \"-h '' -k %1$s\" start".formatted(standby));
    try {
      String primaryFirst = "host=127.0.0.1," + standby + " target_session_attrs=";
      String standbyFirst = "host=" + standby + ",127.0.0.1 target_session_attrs=";

      assertThat(login(primaryFirst + "prefer-standby", environment("")))
          .isEqualTo("in plain standby");
      assertThat(login(standbyFirst + "any", environment(""))).isEqualTo("in plain standby");
      assertThat(login(standbyFirst + "read-write", environment(""))).isEqualTo("in TLSv1.3");
    } finally {
      cluster.shell("pg_ctl -D " + standby + " -m immediate stop");
    }
  }

  @Test
  @Timeout(20)
  void givesUpOnAHostThatSaysNothingAndTriesTheNext() throws IOException {
    try (ServerSocket silent = listen()) {
      String first = "connect_timeout=1 sslmode=disable port=" + silent.getLocalPort();

      assertThat(login(first, environment(""))).contains("did not answer in time");
      assertThat(login(first + "," + port + " host=127.0.0.1,127.0.0.1", environment("")))
          .isEqualTo("in plain");
    }
  }

  @Test
  void theCommandWarnsOfAnOpenPasswordFileAndTriesEveryAddress(@TempDir Path temporary)
      throws IOException {
    Path hosts =
        Files.writeString(temporary.resolve("hosts"), "127.0.0.2 db.test\n127.0.0.1 db.test\n");
    Map<String, String> environment = environment("HOME=@/furnished PGPASSFILE=@/open.pgpass");
    environment.remove("PGPASSWORD");
    environment.put("AMAZE_JAVA_OPTIONS", "-Djdk.net.hosts.file=" + hosts);
    String connection = "host=db.test user=holder sslmode=verify-full";

    Outcome outcome;
    // The first address is taken but not listened on, so it refuses.
    try (Socket first = new Socket()) {
      first.bind(new InetSocketAddress("127.0.0.2", port));
      outcome =
          Outcome.of(
              List.of(Cluster.ROOT + "/scripts/amaze", "candidates", connection), environment, "");
    }

    assertThat(outcome.err())
        .startsWith("WARNING:  could not use the password file")
        .doesNotContain("could not log in")
        .contains("is not installed");
  }

  private static String login(String connection, Map<String, String> environment) {
    List<AmazeException> warnings = new ArrayList<>();
    String outcome;
    try (Connection open =
            Connector.open(
                new ConnectionSettings(connection, environment, Map.of()),
                "General.",
                warnings::add);
        ResultSet row = open.createStatement().executeQuery(HOW_CONNECTED)) {
      row.next();
      outcome = row.getString(1);
    } catch (AmazeException refusal) {
      outcome = describe(refusal);
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
    return outcome + warnings.stream().map(one -> " WARNING: " + describe(one)).collect(joining());
  }

  private static String describe(AmazeException problem) {
    return problem.message() + " HINT: " + problem.hint().orElseThrow();
  }

  private static Outcome psql(String connection, Map<String, String> environment) {
    return Outcome.of(List.of(psql, "-Xwc", "", "-d", connection), environment, "");
  }

  private static Map<String, String> environment(String variables) {
    Map<String, String> environment = new HashMap<>();
    String usual =
        "HOME=@/empty PGHOST=127.0.0.1 PGUSER=reader PGPASSWORD=secret-of-role PGDATABASE=postgres";
    for (String variable : inFolder(usual + " PGPORT=" + port + " " + variables).split(" ")) {
      String[] pair = variable.split("=", 2);
      environment.put(pair[0], pair[1]);
    }
    return environment;
  }

  private static String inFolder(String text) {
    return text.replace("=@/", "=" + folder + "/").replaceFirst("^@/", folder + "/");
  }

  /** Waits until a new session has the value, since by then the postmaster has it too. */
  private static void set(String setting, String value) {
    cluster.shell(
        """
        psql -Xqc "ALTER SYSTEM SET %1$s = '%2$s'"
        pg_ctl -s reload
        timeout 20 sh -c 'until [ "$(psql -XAtc "SHOW %1$s")" = "%2$s" ]; do sleep 0.05; done'
        """
            .formatted(setting, value));
  }

  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 8, InetAddress.getByName("127.0.0.1"));
  }

  /** Before 15, psql ignored both HOME and a certificate's addresses. */
  private static boolean hasTodaysPsql() {
    return version >= 15;
  }
}
