package amaze.command;

import amaze.db.Actor;
import amaze.db.Prerequisite;
import amaze.db.Sandbox;
import amaze.db.Session;
import amaze.history.History;
import amaze.host.AmazeException;
import amaze.host.Deadline;
import amaze.host.Events;
import amaze.host.SqlState;
import amaze.llm.LlmSettings;
import amaze.llm.OpenAiChat;
import amaze.text.Json;
import amaze.text.Phrases;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** amaze_check: each prerequisite, with the fix for one that is missing. */
final class Check implements Command {
  private final Optional<LlmSettings> llm;

  Check(Arguments arguments, Optional<LlmSettings> llm) {
    this.llm = llm;
    arguments.options();
  }

  @Override
  public Result run(Session session, Events events) {
    List<Prerequisite> all = new ArrayList<>();
    if (session.isInsideBackend()) {
      all.add(Prerequisite.met("host", "PL/Java, inside this session"));
    } else if (session.caller().pid().isPresent()) {
      all.add(Prerequisite.met("host", "the sidecar"));
      all.add(Prerequisite.met("worker slot", "a background worker has started"));
    }
    all.add(
        Prerequisite.met(
            "java",
            "Java " + Runtime.version().feature() + " in " + System.getProperty("java.home")));
    if (!session.isInsideBackend()) {
      all.add(Prerequisite.met("login", "logged in as " + session.role()));
    }
    all.addAll(Prerequisite.ofServer(session.database()));
    if (!session.isInsideBackend()) {
      all.add(attempt("temporary functions", () -> contain(session)));
    }
    all.add(attempt("history", () -> history(session)));
    all.add(
        attempt(
            "model",
            () -> llm.map(Check::model).orElse("none is set, so the built-in mind advises")));
    return Result.of(
        "prerequisite ok detail fix",
        all.stream()
            .map(
                each ->
                    Json.object()
                        .put("prerequisite", each.name())
                        .put("ok", each.ok())
                        .put("detail", each.detail())
                        .put("fix", each.fix().orElse(null)))
            .toList());
  }

  private static String contain(Session session) {
    return new Sandbox(session)
        .text(Actor.of(session.role()), "SELECT 'statements can be planned inside them'");
  }

  private static String history(Session session) {
    try {
      History.open(session);
      return "runs are kept in schema amaze";
    } catch (AmazeException failure) {
      if (failure.is(SqlState.UNDEFINED_OBJECT)) {
        return "runs are not kept until \"amaze init\" has been run";
      }
      throw failure;
    }
  }

  private static String model(LlmSettings settings) {
    new OpenAiChat(settings, Deadline.after(settings.timeout())).close();
    return "the settings for "
        + Phrases.quoted(settings.model())
        + " are usable. No request was sent";
  }

  private static Prerequisite attempt(String name, Supplier<String> check) {
    try {
      return Prerequisite.met(name, check.get());
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return Prerequisite.missing(name, failure);
    }
  }
}
