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
import java.util.Timer;
import java.util.TimerTask;
import org.jspecify.annotations.Nullable;

/**
 * Events as the extension's events.c reads them: one JSON object a line, with strings for values. A
 * row's members are its columns, each behind a dot.
 */
final class EventWriter implements Events {
  /** A run that is over by then shows no progress. */
  private static final Duration PROGRESS_EVERY = Duration.ofSeconds(5);

  private final PrintStream out;
  private final Deadline clock = Deadline.after(Duration.ZERO);
  private volatile String progress = "starting";

  EventWriter(PrintStream out) {
    this.out = out;
    // On a timer, so that a slow model or a slow plan does not look like a hang.
    TimerTask report =
        new TimerTask() {
          @Override
          public void run() {
            notice(
                "amaze is " + progress + " (" + Phrases.duration(clock.elapsed()) + " so far)",
                null);
          }
        };
    new Timer("progress", true)
        .schedule(report, PROGRESS_EVERY.toMillis(), PROGRESS_EVERY.toMillis());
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
