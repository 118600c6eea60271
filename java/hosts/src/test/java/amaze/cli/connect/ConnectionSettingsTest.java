package amaze.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.fail;

import amaze.spi.AmazeException;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionSettingsTest {
  private static final List<String> METHODS =
      List.of("password", "md5", "gss", "sspi", "scram-sha-256", "none");

  @Test
  void readsAUri() {
    ConnectionSettings settings =
        new ConnectionSettings(
            "postgres://d%40b:p+w@[::1]:5433,%2Frun%2Fpg/my%20shop?sslmode=require",
            Map.of(), Map.of());

    assertThat(settings.addresses()).hasToString("[::1:5433, /run/pg/.s.PGSQL.5432]");
    assertThat(List.of(settings.user(), settings.database())).containsExactly("d@b", "my shop");
    assertThat(settings.get("password")).contains("p+w");
    assertThat(settings.get("sslmode")).contains("require");
  }

  @Test
  void theTextBeatsItsServiceWhichBeatsTheEnvironment(@TempDir Path home) throws IOException {
    Files.writeString(
        home.resolve(".pg_service.conf"),
        "[other]\nport=1\n[shop]\n# ours\nuser=service\nhost=db\n[later]\ndbname=no\n");
    Map<String, String> environment =
        Map.of("HOME", home.toString(), "PGHOST", "env", "PGPORT", "6000", "PGUSER", "env");

    ConnectionSettings settings =
        new ConnectionSettings("service=shop user = text", environment, Map.of());

    assertThat(settings.addresses()).hasToString("[db:6000]");
    assertThat(settings.database()).isEqualTo("text");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "password='secret",
        "password=secret oops",
        "mysql://u:secret@h",
        "postgres://u:secret%@h",
        "oauth_issuer=x password=secret",
        "postgres://u:secret/more@h/db",
        "postgres://u:p@secret@h/db",
        "postgres://u:secret%00@h/db"
      })
  void anErrorNeverQuotesThePassword(String text) {
    assertThatThrownBy(() -> new ConnectionSettings(text, Map.of(), Map.of()).addresses())
        .isInstanceOf(AmazeException.class)
        .hasMessageNotContaining("secret");
  }

  @Test
  void anEmptyValueHidesTheEnvironmentButNotAGuardOrADefault() {
    Map<String, String> environment =
        Map.of("PGHOST", "env", "PGUSER", "env", "PGSSLMODE", "verify-full");

    for (String text : List.of("user='' sslmode='' host=", "postgres://?host=&user=&sslmode=")) {
      ConnectionSettings settings =
          new ConnectionSettings(text, environment, Map.of("user", "own"));

      assertThat(settings.addresses()).singleElement().matches(Address::isSocket);
      assertThat(settings.user()).isEqualTo("own");
      assertThat(settings.get("sslmode")).contains("verify-full");
    }
  }

  @Test
  void readsFilesWithAMarkAndWindowsLineEnds(@TempDir Path home) throws IOException {
    Files.writeString(home.resolve(".pg_service.conf"), "\uFEFF[shop] # ours\r\nhost = /tmp\r\n");
    Files.setPosixFilePermissions(
        Files.writeString(home.resolve(".pgpass"), "\uFEFF/tmp:5432:*:*:word\r\n"),
        PosixFilePermissions.fromString("rw-------"));

    ConnectionSettings settings =
        new ConnectionSettings("service=shop", Map.of("HOME", home.toString()), Map.of());

    assertThat(settings.password(settings.addresses().get(0))).contains("word");
    assertThat(settings.warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"password secret", "my secret=1", "service=other", "ldap://h/?secret=1"})
  void aBadLineOfAServiceIsNamedByItsNumber(String line) {
    String content = "[other]\nnot read\n[shop]\n\n" + line;

    assertThatThrownBy(() -> ServiceFile.section(Path.of("f"), content, "shop"))
        .hasMessageContaining("in line 5 of")
        .hasMessageNotContaining("secret");
  }

  @Test
  void onWindowsFilesAreInAppDataAndHaveNoPosixPermissions(@TempDir Path folder)
      throws IOException {
    assertThat(UserFiles.of(Map.of("APPDATA", "data", "HOME", "home"), true).passwords())
        .isEqualTo(Path.of("data/postgresql/pgpass.conf"));

    // A zip file is the one file system without them that every JDK has.
    try (FileSystem zip =
        FileSystems.newFileSystem(folder.resolve("a.zip"), Map.of("create", true))) {
      Path file = Files.writeString(zip.getPath("pgpass.conf"), "*:*:*:*:word");

      assertThat(PasswordFile.read(file, warning -> fail(warning))).isEqualTo("*:*:*:*:word");
    }
  }

  @Property(seed = "1")
  void aListOfMethodsAndItsNegationShareOutAllMethods(@ForAll("methods") Set<String> methods) {
    List<String> both = new ArrayList<>(AuthenticationMethods.allowedBy(String.join(",", methods)));
    assertThat(both).containsExactlyInAnyOrderElementsOf(methods);

    both.addAll(AuthenticationMethods.allowedBy("!" + String.join(",!", methods)));
    assertThat(both).containsExactlyInAnyOrderElementsOf(METHODS);
  }

  @Property(seed = "1")
  void anyTextIsReadOrRefusedWithAHint(@ForAll("scraps") String text) {
    Throwable failure =
        catchThrowable(
            () -> {
              new ConnectionSettings(text, Map.of(), Map.of()).addresses();
              ServiceFile.section(Path.of("f"), "[s]\n" + text, "s");
            });

    assertThat(failure == null || (failure instanceof AmazeException own && own.hint().isPresent()))
        .as("%s", failure)
        .isTrue();
  }

  @Provide
  Arbitrary<Set<String>> methods() {
    return Arbitraries.of(METHODS).set().ofMinSize(1).ofMaxSize(METHODS.size() - 1);
  }

  @Provide
  Arbitrary<String> scraps() {
    return Arbitraries.of(
            "postgres://|host=|hostaddr=|port=|ssl=true|requiressl=|1|a|,|:|/|@|?|&|%|[|]|'|\\| |\n"
                .split("\\|"))
        .list()
        .ofMaxSize(8)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "1")
  void anyValueSurvivesEachForm(@ForAll("values") String value) {
    String escaped = value.replaceAll("[\\\\':]", "\\\\$0");

    assertThat(ConnectionString.parse("password='" + escaped + "' user=u"))
        .containsEntry("password", value);
    assertThat(ConnectionString.parse("password='x://" + escaped + "'"))
        .containsEntry("password", "x://" + value);
    assertThat(
            ConnectionString.parse(
                "postgresql://u:" + URLEncoder.encode(value, UTF_8).replace("+", "%20") + "@h"))
        .containsEntry("password", value);
    assertThat(
            PasswordFile.find(
                "#c\nh:1:other:u:no\nh:*:" + escaped + "!:u:" + escaped,
                List.of("h", "1", value + "!", "u")))
        .contains(value);
    assertThat(ServiceFile.section(Path.of("f"), "[s]\npassword=<" + value + ">", "s"))
        .contains(Map.of("password", "<" + value + ">"));
  }

  @Provide
  Arbitrary<String> values() {
    return Arbitraries.strings().withChars("a '\\:=@/?&%+*#,\u00e9").ofMinLength(1).ofMaxLength(12);
  }
}
