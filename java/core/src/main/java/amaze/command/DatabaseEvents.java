package amaze.command;

import amaze.spi.AmazeException;
import amaze.spi.CancellationToken;
import amaze.spi.EventListener;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The events of one database among several, each with its name.
 *
 * @param quiet for a request whose messages a later one gives again, unless this one fails
 * @param withheld the warnings of a quiet request
 * @param calls the planner calls of all databases so far
 */
record DatabaseEvents(
    EventListener host,
    String database,
    boolean quiet,
    List<Runnable> withheld,
    AtomicInteger calls)
    implements EventListener {
  @Override
  public void progress(String phase, int done, int total) {
    host.progress(named(phase), done, total);
  }

  @Override
  public void notice(String message, @Nullable String hint) {
    if (!quiet) {
      host.notice(named(message), hint);
    }
  }

  @Override
  public void warning(String message, @Nullable String hint) {
    if (quiet) {
      withheld.add(() -> host.warning(named(message), hint));
    } else {
      host.warning(named(message), hint);
    }
  }

  /** Tells of the request's failure, after the warnings that may explain it. */
  void failed(AmazeException failure) {
    withheld.forEach(Runnable::run);
    new DatabaseEvents(host, database, false, withheld, calls).warning(failure);
  }

  @Override
  public void plannerCalls(int count) {
    host.plannerCalls(calls.addAndGet(count));
  }

  @Override
  public void modelUse(JsonNode statistics) {
    notice("use of the language model: " + statistics, null);
  }

  @Override
  public void document(String text) {
    host.document(text);
  }

  @Override
  public CancellationToken stop() {
    return host.stop();
  }

  private String named(String message) {
    return "database " + Phrases.quoted(database) + ": " + message;
  }
}
