package amaze.llm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import amaze.catalog.Bytes;
import amaze.host.AmazeException;
import amaze.host.Deadline;
import amaze.host.SqlState;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSource;

/** The chat completions API of OpenAI, which Ollama, vLLM and llama.cpp also speak. */
public final class OpenAiChat implements ChatModel, AutoCloseable {
  private static final long LONGEST_REPLY = 1 << 20;
  private static final int LONGEST_KEY = 8192;
  private static final MediaType JSON = MediaType.get("application/json");
  private static final String CHECK_SETTINGS =
      "Check amaze.llm_url, amaze.llm_model and amaze.llm_api_key_file.";

  private final LlmSettings settings;
  private final Deadline deadline;
  private final HttpUrl url;
  private final String key;
  private final OkHttpClient client;
  private Usage usage = Usage.NONE;

  public OpenAiChat(LlmSettings settings, Deadline deadline) {
    HttpUrl base = HttpUrl.parse(settings.url());
    if (base == null) {
      throw AmazeException.invalid(
          "the model's URL is not valid",
          "Set amaze.llm_url to one such as http://127.0.0.1:8080/v1.");
    }
    if (!settings.provider().equals("openai")) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          "this version of amaze does not speak the API of " + Phrases.quoted(settings.provider()),
          "Set amaze.llm_provider to openai, and use an endpoint that is compatible with it.");
    }
    this.settings = settings;
    this.deadline = deadline;
    this.url = base.newBuilder().addPathSegments("chat/completions").build();
    this.key = settings.keyFile().isEmpty() ? "" : readKey(settings.keyFile());
    // A redirect could take the prompt and the key elsewhere. Each call has a timeout of its own.
    this.client =
        new OkHttpClient.Builder()
            .followRedirects(false)
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO)
            .build();
  }

  @Override
  public JsonNode ask(String instructions, String situation, JsonNode schema) {
    ObjectNode body = Json.object().put("model", settings.model()).put("temperature", 0);
    ArrayNode messages = body.putArray("messages");
    messages.addObject().put("role", "system").put("content", instructions);
    messages.addObject().put("role", "user").put("content", situation);
    body.putObject("response_format")
        .put("type", "json_schema")
        .putObject("json_schema")
        .put("name", "reply")
        .put("strict", true)
        .set("schema", schema);

    JsonNode reply =
        Json.tryParse(post(body)).orElseThrow(() -> ChatModel.nonsense("its reply is not JSON"));
    usage =
        new Usage(
            usage.input() + Math.max(0, reply.at("/usage/prompt_tokens").asInt()),
            usage.output() + Math.max(0, reply.at("/usage/completion_tokens").asInt()));
    JsonNode choice = reply.at("/choices/0");
    if (choice.at("/message/refusal").isTextual()) {
      throw ChatModel.nonsense("it refused to answer");
    }
    boolean cutOff = choice.path("finish_reason").asText().equals("length");
    return ReplyText.object(choice.at("/message/content").asText(""))
        .orElseThrow(
            () ->
                ChatModel.nonsense(
                    cutOff ? "its answer was cut off" : "its answer is not a JSON object"));
  }

  @Override
  public Usage takeUsage() {
    Usage taken = usage;
    usage = Usage.NONE;
    return taken;
  }

  @Override
  public void close() {
    client.connectionPool().evictAll();
  }

  private String post(JsonNode body) {
    Request.Builder request =
        new Request.Builder().url(url).post(RequestBody.create(body.toString(), JSON));
    if (!key.isEmpty()) {
      request.header("Authorization", "Bearer " + key);
    }
    Duration patience = Collections.min(List.of(settings.timeout(), deadline.remaining()));
    Call call = client.newCall(request.build());
    call.timeout().timeout(Math.max(1, patience.toMillis()), TimeUnit.MILLISECONDS);
    // No interrupt ends a read from a socket, so another thread reads.
    FutureTask<String> reply = new FutureTask<>(() -> execute(call, patience));
    Thread reader = new Thread(reply, "amaze model");
    reader.setDaemon(true);
    reader.start();
    try {
      return reply.get();
    } catch (InterruptedException stopped) {
      call.cancel();
      throw AmazeException.stopped();
    } catch (ExecutionException failure) {
      throw AmazeException.from(requireNonNullElse(failure.getCause(), failure));
    }
  }

  private String execute(Call call, Duration patience) {
    try (Response response = call.execute()) {
      BufferedSource source = response.body().source();
      if (source.request(LONGEST_REPLY + 1)) {
        throw ChatModel.nonsense("its reply is longer than " + new Bytes(LONGEST_REPLY));
      }
      String text = source.readUtf8();
      if (!response.isSuccessful()) {
        throw unavailable(
            "it answered with HTTP " + response.code() + explanation(response.code(), text),
            CHECK_SETTINGS);
      }
      return text;
    } catch (InterruptedIOException timeout) {
      throw unavailable(
          "it did not answer within "
              + Phrases.duration(patience.isNegative() ? Duration.ZERO : patience),
          "Raise amaze.llm_timeout or time_limit, or use a faster model.");
    } catch (IOException failure) {
      throw unavailable(
          "it could not be reached at "
              + url.host()
              + ":"
              + url.port()
              + ": "
              + withoutKey(
                  String.valueOf(requireNonNullElse(failure.getCause(), failure).getMessage())),
          CHECK_SETTINGS);
    }
  }

  /** A service that refuses a key tends to quote a part of it, so then nothing is passed on. */
  private String explanation(int status, String body) {
    return Json.tryParse(body)
        .filter(any -> status != 401 && status != 403)
        .map(json -> json.at("/error/message").textValue())
        .map(message -> " (" + withoutKey(message) + ")")
        .orElse("");
  }

  private String withoutKey(String message) {
    return Phrases.line(key.isEmpty() ? message : message.replace(key, "..."), 200);
  }

  private static String readKey(String file) {
    String hint =
        "Point amaze.llm_api_key_file at a readable file that holds the key and nothing else.";
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      String key = new String(in.readNBytes(LONGEST_KEY + 1), UTF_8).replace("\uFEFF", "").strip();
      if (key.length() > LONGEST_KEY || !key.matches("[!-~]+")) {
        throw AmazeException.invalid(
            "the key file " + Phrases.quoted(file) + " does not hold one key", hint);
      }
      return key;
    } catch (IOException | InvalidPathException failure) {
      throw new AmazeException(
          SqlState.FILE, "could not read the key file " + Phrases.quoted(file), hint);
    }
  }

  private static AmazeException unavailable(String message, String hint) {
    return new AmazeException(SqlState.MODEL_UNAVAILABLE, message, hint);
  }
}
