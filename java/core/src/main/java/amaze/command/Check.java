package amaze.command;

import amaze.apply.HiddenIndexes;
import amaze.db.ExecutionRole;
import amaze.db.Prerequisite;
import amaze.db.Row;
import amaze.db.Sandbox;
import amaze.db.Session;
import amaze.history.History;
import amaze.llm.ChatModel;
import amaze.llm.Conversation;
import amaze.llm.HttpChat;
import amaze.llm.LlmSettings;
import amaze.llm.Prompt;
import amaze.llm.Schemas;
import amaze.pipeline.IndicatorSource;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Arguments;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** amaze_check: each prerequisite, with the fix for one that is missing. */
final class Check implements Command {
  private final LlmSettings llm;

  Check(Arguments arguments, LlmSettings llm) {
    this.llm = llm;
    arguments.options();
  }

  @Override
  public Result run(Session session, EventListener events) {
    List<Prerequisite> all = connection(session);
    all.addAll(session.prerequisites());
    all.add(Level.of(session));
    all.addAll(ReplicaCommands.check(session));
    hiddenIndexes(session).ifPresent(all::add);
    all.add(Prerequisite.met("statistics", statistics(session)));
    if (!session.isInsideBackend()) {
      all.add(
          session.isStandby()
              ? attempt(
                  "isolation", () -> contain(session, "statements can be planned on this standby"))
              : attempt(
                  "temporary functions",
                  () -> contain(session, "statements can be planned inside them")));
    }
    String role = session.caller().role();
    List<Row> owned =
        session.database().query(Resources.sql(Check.class, "owned-tables.sql"), role);
    all.add(builds(role, owned));
    all.add(attempt("history", () -> history(session, !owned.isEmpty())));
    IndicatorSource.check(session).ifPresent(all::add);
    String noModel = "none is set, so the built-in policy advises";
    all.add(attempt("model", () -> llm.isSet() ? model(llm, events) : noModel));
    return Result.of("prerequisite ok detail fix", all.stream().map(Check::row).toList());
  }

  private static ObjectNode row(Prerequisite each) {
    return Json.object()
        .put("prerequisite", each.name())
        .put("ok", each.ok())
        .put("detail", each.detail())
        .put("fix", each.fix().orElse(null));
  }

  /** What must hold already, since this call has got this far. */
  private static List<Prerequisite> connection(Session session) {
    List<Prerequisite> met = new ArrayList<>();
    if (session.isInsideBackend()) {
      met.add(Prerequisite.met("host", "PL/Java, inside this session"));
    } else if (session.caller().pid().isPresent()) {
      met.add(Prerequisite.met("host", "the sidecar"));
      met.add(Prerequisite.met("worker slot", "a background worker has started"));
    }
    String java = "Java " + Runtime.version().feature() + " in " + System.getProperty("java.home");
    met.add(Prerequisite.met("java", java));
    if (!session.isInsideBackend()) {
      met.add(Prerequisite.met("login", "logged in as " + session.role()));
      if (session.isBorrowed()) {
        String detail =
            "this connection goes through a pooler, so amaze can advise but not change indexes";
        met.add(Prerequisite.met("pooler", detail));
      }
    }
    return met;
  }

  private static Optional<Prerequisite> hiddenIndexes(Session session) {
    List<HiddenIndexes.Hiding> all = new HiddenIndexes(session).all();
    if (all.isEmpty()) {
      return Optional.empty();
    }
    List<HiddenIndexes.Hiding> exposed =
        all.stream().filter(each -> each.exposedBecause().isPresent()).toList();
    if (exposed.isEmpty()) {
      return Optional.of(Prerequisite.met("hidden indexes", "amaze hides " + listed(all, session)));
    }
    String why = exposed.get(0).exposedBecause().orElseThrow();
    String fix = "Keep amaze in shared_preload_libraries. See amaze.hidden_indexes.";
    return Optional.of(
        new Prerequisite(
            "hidden indexes",
            "amaze can no longer hide " + listed(exposed, session) + ", because " + why,
            Optional.of(fix)));
  }

  private static String listed(List<HiddenIndexes.Hiding> hidings, Session session) {
    return Phrases.some(
        hidings.stream().map(each -> each.index() + " from " + each.statements(session)).toList(),
        5);
  }

  private static String statistics(Session session) {
    String role = session.caller().role();
    return session.hasRightsOf(role, "pg_read_all_stats")
        ? role + " sees the statements of all roles"
        : role + " sees only its own statements, until it is granted pg_monitor";
  }

  private static String contain(Session session, String answer) {
    return new Sandbox(session)
        .text(ExecutionRole.of(session.role()), "SELECT " + Quoting.literal(answer));
  }

  private static Prerequisite builds(String role, List<Row> owned) {
    List<String> closed =
        owned.stream()
            .filter(row -> !row.isTrue("may_build"))
            .map(row -> row.text("schema"))
            .toList();
    if (closed.isEmpty()) {
      String may =
          owned.isEmpty()
              ? " owns no table, so it can only advise"
              : " may index the tables that it owns";
      return Prerequisite.met("builds", role + may);
    }
    String schemas = String.join(", ", closed);
    return new Prerequisite(
        "builds",
        role + " owns tables in " + Phrases.some(closed, 5) + ", but may not create indexes there",
        Optional.of(
            "Run GRANT USAGE, CREATE ON SCHEMA " + schemas + " TO " + Quoting.name(role) + "."));
  }

  /** Only a build needs a history. */
  private static String history(Session session, boolean ownsTables) {
    try {
      History.open(session);
      return session.isStandby()
          ? "runs are not kept on a standby"
          : "runs are kept in schema amaze";
    } catch (AmazeException failure) {
      if (failure.is(SqlState.UNDEFINED_OBJECT)) {
        return "runs are not kept until \"amaze init\" has been run";
      }
      if (failure.is(SqlState.NO_PRIVILEGE) && !ownsTables) {
        return "runs are not kept, because " + failure.message();
      }
      throw failure;
    }
  }

  /** One question with one legal answer, and nothing from the database in it. */
  private static String model(LlmSettings settings, EventListener events) {
    Deadline deadline = Deadline.after(settings.timeout());
    Prompt prompt =
        new Prompt(
            "check",
            "Reply with one JSON object.",
            "",
            "Reply as {\"status\": \"ready\"}.",
            Schemas.reply("status", Schemas.oneOf(List.of("ready"))),
            Map.of());
    String name = Phrases.quoted(settings.model());
    try (Conversation conversation =
        new Conversation(new HttpChat(settings, deadline), settings, events)) {
      try {
        if (!conversation.ask(room -> prompt).path("status").asText().equalsIgnoreCase("ready")) {
          throw ChatModel.nonsense("its answer does not keep to the JSON schema");
        }
      } catch (AmazeException failure) {
        throw failure
            .throwIfFatal()
            .reworded(why -> "the model " + name + " has failed: " + why)
            .withHint(
                failure.hint().orElse("Use a model and a server that support structured output."));
      }
    }
    return name + " has answered a test question in " + Phrases.duration(deadline.elapsed());
  }

  private static Prerequisite attempt(String name, Supplier<String> check) {
    try {
      return Prerequisite.met(name, check.get());
    } catch (AmazeException failure) {
      return Prerequisite.missing(name, failure.throwIfFatal());
    }
  }
}
