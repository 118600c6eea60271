package amaze.llm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import amaze.host.Deadline;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenAiChatTest {
  private final MockWebServer server = new MockWebServer();

  @TempDir private Path folder;

  @BeforeEach
  void start() throws IOException {
    server.start(InetAddress.getLoopbackAddress(), 0);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          200 | <html>                                                                | its reply is not JSON
          200 | {"choices": []}                                                       | its answer is not a JSON object
          200 | {"choices": [{"message": {"refusal": "no"}}]}                         | it refused to answer
          200 | {"choices": [{"finish_reason": "length", "message": {"content": "{"}}]} | its answer was cut off
          401 | {"error": {"message": "wrong key sk-se***et"}}                        | it answered with HTTP 401
          500 | {"error": {"message": "lost sk-secret"}}                              | it answered with HTTP 500 (lost ...)
          """)
  void namesEachFailureWithoutTheKey(int status, String body, String message) {
    server.enqueue(new MockResponse.Builder().code(status).body(body).build());

    assertThatThrownBy(() -> ask("sk-secret")).hasMessage(message);
  }

  @Test
  void followsNoRedirect() {
    server.enqueue(
        new MockResponse.Builder().code(307).addHeader("Location", "/elsewhere").build());

    assertThatThrownBy(() -> ask("sk-secret")).hasMessage("it answered with HTTP 307");
    assertThat(server.getRequestCount()).isEqualTo(1);
  }

  @Test
  void readsNoMoreThanAMegabyte() {
    server.enqueue(new MockResponse.Builder().body(" ".repeat(2 << 20)).build());

    assertThatThrownBy(() -> ask("sk-secret")).hasMessage("its reply is longer than 1 MB");
  }

  @Test
  void aKeyCannotAddAHeader() {
    assertThatThrownBy(() -> ask("sk-secret\nX-Other: 1"))
        .hasMessageContaining("does not hold one key")
        .hasMessageNotContaining("secret");
    assertThat(server.getRequestCount()).isZero();
  }

  @Property(seed = "1")
  void findsTheObjectAmongAnyChatter(@ForAll String thought, @ForAll String value) {
    ObjectNode answer = Json.object().put("index", value);

    assertThat(
            ReplyText.object("<think>" + thought + "</think> Here:\n```json\n" + answer + "\n```"))
        .contains(answer);
  }

  private JsonNode ask(String key) throws IOException {
    String keyFile = Files.writeString(folder.resolve("key"), key).toString();
    Duration patience = Duration.ofSeconds(20);
    LlmSettings settings =
        new LlmSettings(
            "http://127.0.0.1:" + server.getPort() + "/v1/",
            "m",
            "openai",
            keyFile,
            false,
            patience);
    try (OpenAiChat chat = new OpenAiChat(settings, Deadline.after(patience))) {
      return chat.ask("instructions", "situation", Json.object());
    }
  }
}
