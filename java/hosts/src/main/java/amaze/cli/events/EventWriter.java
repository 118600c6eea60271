package amaze.cli.events;

import amaze.command.Result;
import amaze.spi.AmazeException;
import amaze.spi.CancellationToken;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Events as the extension's events.c reads them: one JSON object a line, with strings for values. A
 * row's members are its columns, each behind a dot.
 */
public final class EventWriter implements EventListener {
  /** A run that is over by the first shows no progress. The gaps then double, up to the last. */
  private static final long FIRST_GAP_SECONDS = 5;

  private static final long LAST_GAP_SECONDS = 40;

  private final Consumer<ObjectNode> out;
  private final CancellationToken stop;

  private final Deadline clock = Deadline.after(Duration.ZERO);
  private volatile String progress = "starting";

  private EventWriter(Consumer<ObjectNode> out, CancellationToken stop) {
    this.out = out;
    this.stop = stop;
  }

  /** Has the engine answer one request. The last event is "done" or "error". */
  public static void answer(
      String request,
      Consumer<ObjectNode> out,
      CancellationToken stop,
      BiFunction<JsonNode, EventListener, Result> engine) {
    EventWriter writer = new EventWriter(out, stop);
    // On a thread of its own, so that a slow model or a slow plan does not look like a hang.
    Thread reporter = new Thread(writer::reportProgress, "amaze progress");
    reporter.setDaemon(true);
    try {
      reporter.start();
      writer.result(engine.apply(parse(request), writer));
    } catch (RuntimeException | Error failure) {
      writer.error(AmazeException.from(failure));
    } finally {
      reporter.interrupt();
    }
  }

  public static ObjectNode event(String kind) {
    return Json.object().put("event", kind);
  }

  private static JsonNode parse(String request) {
    return Json.tryParse(request)
        .orElseThrow(
            () ->
                new AmazeException(
                    SqlState.LIMIT_EXCEEDED,
                    "the arguments are too long or too deeply nested",
                    "Keep each text under 20 million characters."));
  }

  private void reportProgress() {
    try {
      for (long gap = FIRST_GAP_SECONDS; ; gap = Math.min(2 * gap, LAST_GAP_SECONDS)) {
        TimeUnit.SECONDS.sleep(gap);
        notice(
            "amaze is " + progress + " (" + Phrases.duration(clock.elapsed()) + " so far)", null);
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void progress(String phase, int done, int total) {
    progress =
        phase + (total > 0 ? ", " + done + " of " + total : done > 0 ? ", step " + done : "");
  }

  @Override
  public CancellationToken stop() {
    return stop;
  }

  @Override
  public void notice(String message, @Nullable String hint) {
    write(event("notice").put("message", message).put("hint", hint));
  }

  @Override
  public void warning(String message, @Nullable String hint) {
    write(event("warning").put("message", message).put("hint", hint));
  }

  private void error(AmazeException failure) {
    // The caller's own connection is sound, and a client must not take it for a dead one.
    String state = failure.is("57P", "08003", "08006") ? "38000" : failure.sqlState();
    write(
        event("error")
            .put("sqlstate", state)
            .put("message", failure.message())
            .put("hint", failure.hint().orElse(null)));
  }

  private void result(Result result) {
    for (ObjectNode row : result.rows()) {
      ObjectNode event = event("row");
      result.columns().stream()
          .filter(row::hasNonNull)
          .forEach(column -> event.put("." + column, text(row.get(column))));
      write(event);
    }
    write(event("done"));
  }

  /** As the input function of the column's type wants it. A list of objects is JSON. */
  private static String text(JsonNode value) {
    if (value.isArray() && !value.path(0).isObject()) {
      return Quoting.array(Json.texts(value));
    }
    return value.isContainerNode() ? value.toString() : value.asText();
  }

  private synchronized void write(ObjectNode event) {
    out.accept(event);
  }
}
