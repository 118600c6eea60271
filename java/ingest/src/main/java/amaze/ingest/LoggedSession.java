package amaze.ingest;

import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.workload.JsonStatementSource;
import amaze.workload.WorkloadPlanner;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Follows one session through a log, and counts each query that it ran to the end. */
final class LoggedSession {
  private record Query(ImportedTotals.Key key, Tokens tokens, boolean isCall) {}

  private record Cursor(String name, ImportedTotals.Key key) {}

  private final LogEntry.Login login;
  private final TopStatements top;
  private final LoggedSearchPath path = new LoggedSearchPath();
  private final PlanMatcher plans;

  /** log_statement writes a statement when it starts. Its duration or its error comes later. */
  private @Nullable Message running;

  /** The time in the plans that auto_explain has written for the running statement. */
  private OptionalDouble explained = OptionalDouble.empty();

  private @Nullable Cursor cursor;

  /** Whether the call that was counted last has declared that cursor. */
  private boolean declared;

  LoggedSession(LogEntry.Login login, TopStatements top) {
    this.login = login;
    this.top = top;
    this.plans =
        new PlanMatcher(
            !login.session().isEmpty(), (plan, searchPath) -> count(plan, () -> searchPath));
  }

  void add(LogEntry entry) {
    switch (entry.severity()) {
      case "ERROR", "FATAL", "PANIC" -> fail(entry);
      default -> Message.of(entry).ifPresent(this::add);
    }
  }

  private void add(Message message) {
    if (message.isPlan()) {
      addPlan(message);
      return;
    }
    if (message.type() == Message.Type.DURATION && running != null) {
      running = running.taking(message.milliseconds());
    }
    completeRunning();
    if (message.type() == Message.Type.CALL || message.type() == Message.Type.FETCH) {
      running = message;
      if (message.milliseconds().isPresent()) {
        completeRunning();
      }
    }
  }

  private void addPlan(Message plan) {
    if (plan.type() == Message.Type.NESTED_PLAN) {
      count(plan, path::current);
    } else if (running != null && running.textHash() == plan.textHash()) {
      explained = OptionalDouble.of(explained.orElse(0) + plan.milliseconds().orElse(0));
    } else {
      plans.addPlan(plan, path.current());
    }
  }

  /** Counts all that has waited for more lines. */
  void finish() {
    completeRunning();
    plans.finish();
  }

  /** Takes the running statement to have succeeded. */
  private void completeRunning() {
    if (running == null) {
      return;
    }
    Message call = running.milliseconds().isPresent() ? running : running.taking(explained);
    declared = false;
    List<ImportedTotals.Key> keys = count(call, path::current);
    if (call.type() == Message.Type.CALL && explained.isEmpty()) {
      List<ImportedTotals.Key> untimed = call.milliseconds().isPresent() ? List.of() : keys;
      plans.addCall(
          call,
          declared,
          time ->
              untimed.forEach(
                  key -> top.update(key, totals -> totals.addTime(time / untimed.size()))));
    }
    running = null;
    explained = OptionalDouble.empty();
  }

  /** The characters that it holds on to. */
  int size() {
    return (running == null ? 0 : running.size()) + path.current().length() + plans.size();
  }

  /** A statement that does not parse has its error logged, but not its start. */
  private void fail(LogEntry error) {
    String statement = error.statement().strip();
    boolean wasRunning =
        running != null
            && (statement.isEmpty()
                ? error.severity().equals("ERROR")
                : statement.equals(running.sql().strip()));
    if (wasRunning) {
      running = null;
      explained = OptionalDouble.empty();
    }
    completeRunning();
    if (wasRunning || !statement.isEmpty()) {
      top.skip(SkipReason.FAILED);
    }
  }

  /** Several statements in one message have one duration, which their queries share evenly. */
  private List<ImportedTotals.Key> count(Message message, Supplier<String> searchPath) {
    if (message.sql().length() > WorkloadPlanner.LONGEST_STATEMENT) {
      top.skip(SkipReason.TOO_LONG);
      return List.of();
    }
    List<Query> queries = new ArrayList<>();
    for (Tokens written : Tokens.of(message.sql()).split(";")) {
      Tokens statement = BoundValues.bind(written, message.detail());
      if (!message.isPlan()) {
        path.follow(statement);
      }
      query(message, statement, searchPath.get()).ifPresent(queries::add);
    }
    for (Query query : queries) {
      OptionalDouble share =
          message.milliseconds().stream().map(time -> time / queries.size()).findAny();
      if (!query.isCall()) {
        top.update(query.key(), totals -> totals.addFetch(share.orElse(0)));
      } else {
        top.add(query.key(), totals -> totals.addCall(query.tokens(), share));
      }
    }
    return queries.stream().filter(Query::isCall).map(Query::key).toList();
  }

  private Optional<Query> query(Message message, Tokens statement, String searchPath) {
    Token command = statement.get(0);
    if (command.is("fetch", "move")) {
      return Optional.ofNullable(cursor)
          .filter(last -> last.name().equals(statement.get(statement.size() - 1).text()))
          .map(last -> new Query(last.key(), statement, false));
    }
    // PREPARE runs nothing, but auto_explain shows it in place of the EXECUTE.
    if (command.is("prepare") && !message.isPlan()) {
      return Optional.empty();
    }
    Optional<Query> query =
        JsonStatementSource.query(
                message.sql(),
                command.is("execute")
                    ? BoundValues.execute(statement, message.detail())
                    : statement)
            .map(
                tokens ->
                    new Query(
                        key(message, tokens, searchPath),
                        tokens,
                        message.type() != Message.Type.FETCH));
    if (command.is("declare") && query.isPresent() && !message.isPlan()) {
      cursor = new Cursor(statement.get(1).text(), query.get().key());
      declared = true;
    }
    return query;
  }

  private ImportedTotals.Key key(Message message, Tokens query, String searchPath) {
    return new ImportedTotals.Key(
        ImportedTotals.fingerprint(query),
        login.role(),
        login.database(),
        searchPath,
        message.type() == Message.Type.NESTED_PLAN);
  }
}
