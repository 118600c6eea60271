package amaze.llm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import amaze.llm.ChatModel.Ending;
import amaze.llm.ChatModel.Reply;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each provider's wire format, against a real HTTP server. */
class HttpChatTest {
  private static final String KEY = "sk-marker-secret";
  private static final String ANSWER = "{\"choices\": [{\"message\": {\"content\": \"yes\"}}]}";

  private final MockWebServer server = new MockWebServer();

  @TempDir private Path folder;
  private String key = KEY;
  private Prompt prompt = Settings.prompt("which?");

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
          openai    | /v1/                       | /v1/chat/completions                                          | Authorization | max_tokens
          openai    | /v1/chat/completions       | /v1/chat/completions                                          | Authorization | max_tokens
          azure     | /                          | /openai/v1/chat/completions                                   | api-key       | max_completion_tokens
          azure     | /openai/deployments/d      | /openai/deployments/d/chat/completions?api-version=2024-12-01-preview | api-key       | max_completion_tokens
          Azure     | /openai/deployments/d?api-version=x | /openai/deployments/d/chat/completions?api-version=x | api-key       | max_completion_tokens
          anthropic | /                          | /v1/messages                                                  | x-api-key     | max_tokens
          anthropic | /v1                        | /v1/messages                                                  | x-api-key     | max_tokens
          """)
  void sendsTheKeyAndTheLimitWhereTheProviderWantsThem(
      String provider, String base, String target, String header, String limit) throws Exception {
    answer(200, "{}");

    ask("provider", provider, "url", "http://127.0.0.1:" + server.getPort() + base);

    RecordedRequest request = server.takeRequest();
    assertThat(request.getTarget()).isEqualTo(target);
    assertThat(request.getHeaders().names())
        .filteredOn(name -> request.getHeaders().get(name).contains(KEY))
        .containsExactly(header);
    JsonNode body = Json.parse(request.getBody().utf8());
    assertThat(body.path(limit).asInt()).isEqualTo(500);
    assertThat(body.findValue("schema").findValue("enum")).isEqualTo(Json.array(List.of("i1")));
    assertThat(body.toString().contains("maxItems")).isEqualTo(provider.equals("openai"));
  }

  @Test
  void anthropicCachesTheStablePartAndItsThoughtsAreNoAnswer() throws Exception {
    answer(
        200,
        """
        {"content": [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "yes"}], "stop_reason": "end_turn",
         "usage": {"input_tokens": 5, "cache_read_input_tokens": 20, "output_tokens": 3}}""");

    assertThat(ask("provider", "anthropic"))
        .isEqualTo(new Reply("yes", Ending.COMPLETE, new ChatModel.Usage(25, 3)));
    JsonNode content = sent().at("/messages/0/content");
    assertThat(content.findValuesAsText("text")).containsExactly("columns\n", "which?");
    assertThat(content.valueStream().map(block -> block.has("cache_control")))
        .containsExactly(true, false);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          openai    | 200 | {"choices": [{"message": {"refusal": null, "content": "{}"}}]}       | COMPLETE
          openai    | 200 | {"choices": [{"message": {"refusal": "no"}}]}                        | REFUSED
          openai    | 200 | {"choices": [{"finish_reason": "length"}]}                           | CUT_OFF
          openai    | 400 | {"error": {"code": "context_length_exceeded"}}                       | OVERFLOW
          openai    | 400 | {"error": {"type": "exceed_context_size_error"}}                     | OVERFLOW
          openai    | 400 | {"message": "The maximum context length is 9 tokens. Lower max_tokens"} | OVERFLOW
          openai    | 400 | {"message": "The decoder prompt (length 9) is longer than the maximum model length of 8."} | OVERFLOW
          openai    | 400 | {"error": {"message": "However, the model's context length is only 8 tokens"}} | OVERFLOW
          openai    | 400 | {"error": {"message": "max_tokens=9 cannot be greater than max_model_len=8"}} | OVERFLOW
          openai    | 400 | [{"error": {"message": "The input token count (9) exceeds the maximum number of tokens allowed (8)."}}] | OVERFLOW
          anthropic | 200 | {"stop_reason": "model_context_window_exceeded"}                     | OVERFLOW
          anthropic | 200 | {"stop_reason": "pause_turn"}                                        | CUT_OFF
          anthropic | 400 | {"error": {"message": "input length and `max_tokens` exceed context limit"}} | OVERFLOW
          azure     | 200 | {"choices": [{"finish_reason": "content_filter"}]}                   | REFUSED
          azure     | 400 | {"error": {"code": "content_filter"}}                                | REFUSED
          anthropic | 200 | {"stop_reason": "refusal"}                                           | REFUSED
          anthropic | 200 | {"stop_reason": "max_tokens"}                                        | CUT_OFF
          anthropic | 400 | {"error": {"message": "prompt is too long: 9 tokens > 8 maximum"}}   | OVERFLOW
          """)
  void tellsHowAReplyHasEnded(String provider, int status, String body, Ending ending)
      throws IOException {
    answer(status, body);

    assertThat(ask("provider", provider).ending()).isEqualTo(ending);
  }

  @ParameterizedTest
  @CsvSource({
    "8000, 2050, 2050, other, OVERFLOW",
    "3000, 1026, 1026, other, OVERFLOW",
    "6000, 4096, 4096, fp_ollama, OVERFLOW",
    "6000, 4096, 4105, fp_ollama, COMPLETE",
    "6000, 4096, 4096, other, COMPLETE",
    "8000, 6000, 6000, fp_ollama, COMPLETE",
    "8000, 3000, 3000, other, COMPLETE",
    "8000, 0, 0, other, COMPLETE"
  })
  void noticesAServerThatCutsThePromptSilently(
      int words, int counted, int countedIfLonger, String fingerprint, Ending ending)
      throws IOException {
    prompt = Settings.prompt(" word".repeat(words));
    for (int count : List.of(counted, countedIfLonger)) {
      answer(
          200,
          "{\"system_fingerprint\": \"%s\", \"usage\": {\"prompt_tokens\": %d}}"
              .formatted(fingerprint, count));
    }

    Reply reply = ask();

    assertThat(reply.ending()).isEqualTo(ending);
    assertThat(reply.usage().input())
        .isEqualTo(server.getRequestCount() == 1 ? counted : counted + countedIfLonger);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "max_tokens is too large: 500. This model supports at most 300 completion tokens",
        "max_tokens: 500 > 300, which is the maximum allowed number of output tokens"
      })
  void aLimitThatIsTooHighIsLoweredAndKeepsItsName(String message) throws Exception {
    answer(400, "{\"error\": {\"message\": \"" + message + "\"}}");
    answer(200, ANSWER);

    ask();

    sent();
    assertThat(sent().path("max_tokens").asInt()).isEqualTo(300);
  }

  @Test
  void doesWithoutWhatTheServerRefuses() throws Exception {
    answer(
        400,
        "{\"error\": {\"message\": \"Use 'max_completion_tokens' in place of 'max_tokens'\"}}");
    answer(400, "{\"error\": {\"message\": \"'temperature' does not support 0\"}}");
    answer(200, ANSWER);

    assertThat(ask().text()).isEqualTo("yes");
    assertThat(sent().fieldNames()).toIterable().contains("max_tokens", "temperature");
    sent();
    assertThat(sent().fieldNames())
        .toIterable()
        .contains("max_completion_tokens")
        .doesNotContain("max_tokens", "temperature");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          200 | 0    | <html>                                            | 1 | its reply is not JSON
          307 | 0    | moved                                             | 1 | it answered with HTTP 307
          400 | 0    | {"error": "bad temperature"}                      | 2 | it answered with HTTP 400 (bad temperature)
          400 | 0    | {"error": "max_tokens must be even"}              | 1 | it answered with HTTP 400 (max_tokens must be even)
          400 | 0    | [{"error": {"message": "no such field"}}]         | 1 | it answered with HTTP 400 (no such field)
          400 | 0    | [{"error": {"message": "Pass a valid API key"}}]  | 1 | it answered with HTTP 400
          401 | 0    | {"error": {"message": "wrong key sk-ma***et"}}    | 1 | it answered with HTTP 401
          429 | 0    | {"error": {"message": "slow down"}}               | 3 | it answered with HTTP 429 (slow down)
          429 | 3600 | {}                                                | 1 | it answered with HTTP 429
          429 | 0    | {"error": {"code": "insufficient_quota"}}         | 1 | it answered with HTTP 429
          500 | 0    | {"error": {"message": "lost sk-marker-secret"}}   | 3 | it answered with HTTP 500 (lost ...)
          """)
  void triesAgainOnlyWhereThatCanHelpAndNeverShowsTheKey(
      int status, int pause, String body, int tries, String message) {
    for (int i = 0; i < 5; i++) {
      server.enqueue(
          new MockResponse.Builder()
              .code(status)
              .addHeader("Retry-After", pause)
              .addHeader("Location", "/elsewhere")
              .body(body)
              .build());
    }

    assertThatThrownBy(this::ask).hasMessage(message);
    assertThat(server.getRequestCount()).isEqualTo(tries);
  }

  @Test
  void getsPastARateLimit() throws IOException {
    server.enqueue(new MockResponse.Builder().code(429).addHeader("retry-after-ms", 10).build());
    answer(200, ANSWER.replace("yes", "yes " + KEY));

    assertThat(ask().text()).isEqualTo("yes ...");
  }

  @Test
  void readsNoMoreThanAMegabyte() {
    answer(200, " ".repeat(2 << 20));

    assertThatThrownBy(this::ask).hasMessage("its reply is longer than 1 MB");
  }

  @Test
  void aKeyFileMayComeFromWindowsButCannotAddAHeader() throws Exception {
    key = KEY + "\nX-Other: 1";
    assertThatThrownBy(this::ask)
        .hasMessageContaining("does not hold one key")
        .hasMessageNotContaining("secret");

    key = "\uFEFF" + KEY + "\r\n";
    answer(200, ANSWER);
    ask();
    assertThat(server.takeRequest().getHeaders().get("Authorization")).isEqualTo("Bearer " + KEY);
  }

  @Test
  void trustsAPrivateAuthorityOnlyWhenToldTo() throws IOException {
    HeldCertificate authority = new HeldCertificate.Builder().certificateAuthority(0).build();
    HeldCertificate own =
        new HeldCertificate.Builder()
            .addSubjectAlternativeName("127.0.0.1")
            .signedBy(authority)
            .build();
    server.useHttps(
        new HandshakeCertificates.Builder().heldCertificate(own).build().sslSocketFactory());
    String url = "https://127.0.0.1:" + server.getPort();
    Path bundle =
        Files.writeString(
            folder.resolve("ca.pem"),
            "\uFEFF# ours\r\n" + authority.certificatePem().replace("\n", "\r\n"));
    answer(200, ANSWER);
    answer(200, ANSWER);

    assertThatThrownBy(() -> ask("url", url))
        .isInstanceOfSatisfying(
            AmazeException.class,
            failure -> assertThat(failure.hint().orElseThrow()).contains("llm_ca_file"));
    assertThat(ask("url", url, "ca_file", bundle.toString()).text()).isEqualTo("yes");
    assertThatThrownBy(() -> ask("ca_file", folder.resolve("key").toString()))
        .hasMessageStartingWith("could not read certificates");
  }

  @Test
  void logsInToAProxy() throws Exception {
    server.enqueue(
        new MockResponse.Builder().code(407).addHeader("Proxy-Authenticate", "Basic").build());
    answer(200, ANSWER);

    assertThat(
            ask(
                    "url",
                    "http://model.invalid/v1",
                    "proxy",
                    "http://u:p%40@127.0.0.1:" + server.getPort())
                .text())
        .isEqualTo("yes");
    assertThat(server.takeRequest().getTarget())
        .isEqualTo("http://model.invalid/v1/chat/completions");
    assertThat(server.takeRequest().getHeaders().get("Proxy-Authorization"))
        .isEqualTo("Basic dTpwQA==");
  }

  private void answer(int status, String body) {
    server.enqueue(new MockResponse.Builder().code(status).body(body).build());
  }

  private JsonNode sent() throws InterruptedException {
    return Json.parse(server.takeRequest().getBody().utf8());
  }

  private Reply ask(String... settings) throws IOException {
    String keyFile = Files.writeString(folder.resolve("key"), key).toString();
    String[] all =
        Stream.concat(
                Stream.of("url", "http://127.0.0.1:" + server.getPort(), "api_key_file", keyFile),
                Stream.of(settings))
            .toArray(String[]::new);
    try (HttpChat chat = new HttpChat(Settings.of(all), Deadline.after(Duration.ofSeconds(20)))) {
      return chat.ask(prompt, 500);
    }
  }
}
