package amaze.autotune;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import org.junit.jupiter.api.Test;

class PgCronJobTest {
  @Property(seed = "1", tries = 40)
  void aShellReadsTheCrontabLineBackAsItWasMeant(
      @ForAll @CharRange(from = ' ', to = '~') String table) throws IOException {
    JsonNode options = Json.object().put("skip_tables", table);
    String line = PgCronJob.crontabLine("@daily", "10%", options, "my db", 5432);
    assertThat(line).doesNotContainPattern("[^\\\\]%");
    String command = line.replace("\\%", "%").replace("@daily amaze", "printf '%s\\n'");
    String printed =
        new String(
            new ProcessBuilder("sh", "-c", command).start().getInputStream().readAllBytes(), UTF_8);
    assertThat(printed.lines())
        .containsExactly(
            "tune", "--budget", "10%", "--options", options.toString(), "dbname='my db'");
  }

  @Test
  void theLineNamesAnUnusualPort() {
    assertThat(PgCronJob.crontabLine("@daily", "2GB", Json.object(), "shop", 5433))
        .contains("shop", " port=5433");
    assertThat(PgCronJob.crontabLine("@daily", "2GB", Json.object(), "shop", 5432))
        .endsWith(" shop");
  }
}
