package amaze.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import amaze.host.AmazeException;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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
        "sslcrl=x password=secret"
      })
  void anErrorNeverQuotesThePassword(String text) {
    assertThatThrownBy(() -> new ConnectionSettings(text, Map.of(), Map.of()))
        .isInstanceOf(AmazeException.class)
        .hasMessageNotContaining("secret");
  }

  @Property(seed = "1")
  void anyValueSurvivesEachForm(@ForAll("values") String value) {
    String escaped = value.replaceAll("[\\\\':]", "\\\\$0");

    assertThat(ConnectionString.parse("password='" + escaped + "' user=u"))
        .containsEntry("password", value);
    assertThat(
            ConnectionString.parse(
                "postgresql://u:" + URLEncoder.encode(value, UTF_8).replace("+", "%20") + "@h"))
        .containsEntry("password", value);
    assertThat(
            PasswordFile.find(
                "#c\nh:1:other:u:no\nh:*:" + escaped + "!:u:" + escaped,
                List.of("h", "1", value + "!", "u")))
        .contains(value);
    assertThat(ServiceFile.section("[s]\npassword=<" + value + ">", "s"))
        .contains(Map.of("password", "<" + value + ">"));
  }

  @Provide
  Arbitrary<String> values() {
    return Arbitraries.strings().withChars("a '\\:=@/?&%+*#\u00e9").ofMinLength(1).ofMaxLength(12);
  }
}
