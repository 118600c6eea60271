package amaze.cli.sidecar;

import amaze.command.Result;
import amaze.host.AmazeException;
import amaze.host.Deadline;
import amaze.host.Events;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Events as the extension's events.c reads them: one JSON object a line, with strings for values. A
 * row's members are its columns, each behind a dot.
 */
final class EventWriter implements Events {
  /** A run that is over by the first shows no progress. The gaps then double, up to the last. */
  private static final long FIRST_GAP_SECONDS = 5;

  private static final long LAST_GAP_SECONDS = 40;

  private final PrintStream out;
  private final Deadline clock = Deadline.after(Duration.ZERO);
  private volatile String progress = "starting";

  EventWriter(PrintStream out) {
    this.out = out;
    // On a thread of its own, so that a slow model or a slow plan does not look like a hang.
    Thread reporter = new Thread(this::reportProgress, "progress");
    reporter.setDaemon(true);
    reporter.start();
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
    progress = phase + (total > 0 ? ", " + done + " of " + total : ", step " + done);
  }

  @Override
  public void notice(String message, @Nullable String hint) {
    write(event("notice").put("message", message).put("hint", hint));
  }

  @Override
  public void warning(String message, @Nullable String hint) {
    write(event("warning").put("message", message).put("hint", hint));
  }

  void error(AmazeException failure) {
    // The caller's own connection is sound, and a client must not take it for a dead one.
    String state = failure.is("57P", "08003", "08006") ? "38000" : failure.sqlState();
    write(
        event("error")
            .put("sqlstate", state)
            .put("message", failure.message())
            .put("hint", failure.hint().orElse(null)));
  }

  void result(Result result) {
    for (ObjectNode row : result.rows()) {
      ObjectNode event = event("row");
      result.columns().stream()
          .filter(row::hasNonNull)
          .forEach(column -> event.put("." + column, text(row.get(column))));
      write(event);
    }
    write(event("done"));
  }

  /** As the input function of the column's type wants it. */
  private static String text(JsonNode value) {
    if (value.isArray()) {
      return Quoting.array(Json.texts(value));
    }
    return value.isObject() ? value.toString() : value.asText();
  }

  private static ObjectNode event(String kind) {
    return Json.object().put("event", kind);
  }

  private synchronized void write(ObjectNode event) {
    out.print(event + "\n");
    out.flush();
  }
}
