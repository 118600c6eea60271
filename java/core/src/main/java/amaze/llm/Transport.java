package amaze.llm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import amaze.catalog.Bytes;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.text.Phrases;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import okhttp3.Call;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/** Posts to one URL, with a timeout and a few retries. */
final class Transport implements AutoCloseable {
  private static final long LONGEST_REPLY = 1 << 20;
  private static final int MOST_TRIES = 3;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
  private static final MediaType JSON = MediaType.get("application/json");

  /** What the server has said. */
  record Answer(int status, Headers headers, String text) {}

  private final HttpUrl url;
  private final Map<String, String> headers;
  private final ApiKey key;
  private final Duration timeout;
  private final Deadline deadline;
  private final OkHttpClient client;

  Transport(
      HttpUrl url,
      Map<String, String> headers,
      ApiKey key,
      LlmSettings settings,
      Deadline deadline) {
    this.url = url;
    this.headers = headers;
    this.key = key;
    this.timeout = settings.timeout();
    this.deadline = deadline;
    this.client = ProxyAndTrustConfig.client(settings);
  }

  /**
   * The last answer, whatever its status. A timeout is not tried again: the model may still be at
   * work.
   */
  Answer post(String body) {
    for (int tries = 1; ; tries++) {
      Answer answer = once(body);
      Duration pause =
          askedPause(answer.headers()).orElse(FIRST_PAUSE.multipliedBy(1L << (tries - 1)));
      if (tries == MOST_TRIES
          || !mayPass(answer)
          || pause.compareTo(Collections.min(List.of(LONGEST_PAUSE, deadline.remaining()))) > 0) {
        return answer;
      }
      try {
        Thread.sleep(pause.toMillis());
      } catch (InterruptedException stopped) {
        throw AmazeException.stopped();
      }
    }
  }

  @Override
  public void close() {
    client.connectionPool().evictAll();
  }

  private static boolean mayPass(Answer answer) {
    int status = answer.status();
    return (status == 408 || status == 409 || status == 429 || status >= 500)
        && !"false".equals(answer.headers().get("x-should-retry"))
        && !answer.text().contains("insufficient_quota");
  }

  /** In milliseconds, in seconds or as a date. */
  private static Optional<Duration> askedPause(Headers headers) {
    return number(headers.get("retry-after-ms"), 1)
        .or(() -> number(headers.get("Retry-After"), 1000))
        .or(
            () ->
                Optional.ofNullable(headers.getInstant("Retry-After"))
                    .map(then -> Duration.between(Instant.now(), then)))
        .map(pause -> pause.isNegative() ? Duration.ZERO : pause);
  }

  private static Optional<Duration> number(@Nullable String text, int milliseconds) {
    return Optional.ofNullable(text)
        .filter(given -> given.matches("\\d{1,9}(\\.\\d+)?"))
        .map(given -> Duration.ofMillis((long) (Double.parseDouble(given) * milliseconds)));
  }

  private Answer once(String body) {
    Request.Builder request =
        new Request.Builder().url(url).post(RequestBody.create(body.getBytes(UTF_8), JSON));
    headers.forEach(request::header);
    Duration limit = Collections.min(List.of(timeout, deadline.remaining()));
    Call call = client.newCall(request.build());
    call.timeout().timeout(Math.max(1, limit.toMillis()), TimeUnit.MILLISECONDS);

    // No interrupt ends a read from a socket, so another thread reads.
    FutureTask<Answer> reply = new FutureTask<>(() -> execute(call, limit));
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

  private Answer execute(Call call, Duration limit) {
    try (Response response = call.execute()) {
      BufferedSource source = response.body().source();
      if (source.request(LONGEST_REPLY + 1)) {
        throw ChatModel.nonsense("its reply is longer than " + new Bytes(LONGEST_REPLY));
      }
      return new Answer(response.code(), response.headers(), source.readUtf8());
    } catch (IOException failure) {
      if (call.isCanceled()) {
        throw ChatModel.unavailable(
            "it did not answer within "
                + Phrases.duration(limit.isNegative() ? Duration.ZERO : limit),
            "Raise amaze.llm_timeout or time_limit, or use a faster model.");
      }
      String cause = String.valueOf(requireNonNullElse(failure.getCause(), failure).getMessage());
      throw ChatModel.unavailable(
          "it could not be reached at "
              + url.host()
              + ":"
              + url.port()
              + ": "
              + Phrases.line(key.hiddenIn(cause), 200),
          failure instanceof SSLException
              ? "If a private authority has signed its certificate, name that in amaze.llm_ca_file."
              : "Check amaze.llm_url and amaze.llm_proxy.");
    }
  }
}
