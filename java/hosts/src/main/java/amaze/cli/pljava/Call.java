package amaze.cli.pljava;

import amaze.cli.events.EventWriter;
import amaze.command.Engine;
import amaze.db.ServerConnection;
import amaze.spi.AmazeException;
import amaze.spi.CancellationToken;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** One run of the engine, and the two queues between its thread and the backend's. */
final class Call {
  /** The backend notices no cancel while it is inside Java. */
  private static final long LONGEST_WAIT_MILLISECONDS = 50;

  private final BlockingQueue<ObjectNode> events = new LinkedBlockingQueue<>();
  private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();
  private final Thread engine;

  private Call(String request, Map<String, String> customSettings) {
    engine =
        new Thread(() -> run(request, new BackendLink(this::ask, customSettings)), "amaze engine");
    // At the session's end PL/Java waits for any other thread, and then exits as if it had crashed.
    engine.setDaemon(true);
    engine.setContextClassLoader(Call.class.getClassLoader());
  }

  static Call start(String request, Map<String, String> customSettings) {
    Call call = new Call(request, customSettings);
    call.engine.start();
    return call;
  }

  void answer(String answer) {
    answers.add(answer);
  }

  Optional<ObjectNode> nextEvent() {
    if (!engine.isAlive() && events.isEmpty()) {
      throw new IllegalStateException("amaze's engine has ended without an answer");
    }
    try {
      return Optional.ofNullable(events.poll(LONGEST_WAIT_MILLISECONDS, TimeUnit.MILLISECONDS));
    } catch (InterruptedException unrelated) {
      // Only another Java function of this session can have done that.
      return Optional.empty();
    }
  }

  void stop() {
    engine.interrupt();
  }

  private void run(String text, ServerConnection link) {
    EventWriter.answer(
        text,
        events::add,
        new CancellationToken(),
        (request, writer) -> {
          // This is the caller's own session, so there is nobody to wait for and nothing unseen.
          ((ObjectNode) request.path("caller")).remove(List.of("pid", "created"));
          return Engine.execute(request, login -> link, writer);
        });
  }

  private JsonNode ask(ObjectNode statement) {
    events.add(statement);
    try {
      return Json.parse(answers.take());
    } catch (InterruptedException stopped) {
      throw AmazeException.stopped();
    }
  }
}
