package amaze.pipeline;

import amaze.db.Prerequisite;
import amaze.db.Session;
import amaze.db.StandInValues;
import amaze.history.SavedWorkload;
import amaze.history.SavedWorkloads;
import amaze.spi.EventListener;
import amaze.sql.Constants;
import amaze.sql.Quoting;
import amaze.text.Arguments;
import amaze.text.Phrases;
import amaze.workload.Call;
import amaze.workload.DatabaseContext;
import amaze.workload.Evidence;
import amaze.workload.JsonStatementSource;
import amaze.workload.SqlTextSource;
import amaze.workload.StatStatementsSource;
import amaze.workload.Statement;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** Where a command's statements come from: its arguments, or else pg_stat_statements. */
public final class WorkloadSource {
  private static final String HIDDEN =
      "That is of the statements that you may read. For the others you need pg_read_all_stats.";

  private final Optional<List<String>> queries;
  private final JsonNode imported;
  private final Optional<String> saved;

  public WorkloadSource(Arguments arguments) {
    imported = arguments.json().path("statements");
    queries = arguments.texts("queries");
    saved = arguments.text("workload");
  }

  /** Checks the prerequisites that this source has. */
  public DatabaseContext connect(Session session) {
    return connect(session, session.prerequisites());
  }

  private DatabaseContext connect(Session session, List<Prerequisite> prerequisites) {
    boolean recorded = isLive() && session.snapshot().isEmpty();
    for (Prerequisite prerequisite : prerequisites) {
      if (!prerequisite.isAboutRecording() || (recorded && !prerequisite.allowsReading())) {
        prerequisite.require();
      }
    }
    return DatabaseContext.of(session);
  }

  /** For work that tries no index. */
  public DatabaseContext connectWithoutHypopg(Session session) {
    return connect(
        session,
        session.prerequisites().stream()
            .filter(each -> !each.name().startsWith("hypopg"))
            .toList());
  }

  /** The statements of the snapshot that a scratch database holds. */
  public static InputWorkload ofSnapshot(Session session) {
    JsonNode snapshot = session.snapshot().orElseThrow();
    Optional<Duration> period =
        Optional.of(snapshot.path("period_ms").asLong())
            .filter(time -> time > 0)
            .map(Duration::ofMillis);
    return new InputWorkload(
        JsonStatementSource.of(snapshot.path("statements"), session),
        period,
        Optional.of(
            "Take the snapshot after the application has run, or pass its statements as queries."));
  }

  public InputWorkload read(Session session, EventListener events) {
    spareStatistics(session, events);
    if (!isLive()) {
      List<Statement> named = named(session, events);
      return InputWorkload.of(
          StandInValues.of(session)
              .map(its -> named.stream().map(each -> withoutValues(each, its)).toList())
              .orElse(named));
    }
    if (session.snapshot().isPresent()) {
      return ofSnapshot(session);
    }
    StatStatementsSource recorded = StatStatementsSource.read(session);
    reportHidden(recorded.hidden(), session, events);
    String hint = recorded.hidden().isEmpty() ? howToRecord(session) : HIDDEN;
    return new InputWorkload(recorded.statements(), Optional.of(recorded.age()), Optional.of(hint));
  }

  public static void spareStatistics(Session session, EventListener events) {
    if (!session.disableStatementTracking()) {
      events.warning(
          "pg_stat_statements.track is all, so the statements that amaze plans take up entries there",
          "A superuser can prevent that: ALTER ROLE "
              + Quoting.name(session.role())
              + " SET pg_stat_statements.track = 'none'.");
    }
  }

  /** The list has the role of each hidden statement. */
  public static void reportHidden(List<String> hidden, Session session, EventListener events) {
    if (!hidden.isEmpty()) {
      String caller = Quoting.name(session.caller().role());
      events.notice(
          leftOut(hidden, "other roles") + ", which you may not read",
          "A superuser can GRANT pg_read_all_stats TO " + caller + ".");
    }
  }

  private static String leftOut(List<String> roles, String whose) {
    String names = Phrases.some(new TreeSet<>(roles), 5);
    return "left out " + Phrases.statements(roles.size()) + " of " + whose + " (" + names + ")";
  }

  /** Whether the statements are those of pg_stat_statements. */
  public boolean isLive() {
    return queries.isEmpty() && saved.isEmpty() && !imported.isArray();
  }

  /** A real value means nothing among stand-ins, so one is drawn in its place. */
  private static Statement withoutValues(Statement statement, StandInValues standIns) {
    String sql = statement.examples().stream().findFirst().map(Call::sql).orElse(statement.text());
    Constants constants = new Constants(sql);
    Map<String, Integer> numbers = new HashMap<>();
    String text =
        constants.replaced(
            constant -> {
              String written = constant.tokens().unwrapped().text();
              return constant.comparedWith().isEmpty() || standIns.areAbsentFrom(written)
                  ? written
                  : "$"
                      + numbers.computeIfAbsent(
                          constant.comparedWith().get().text() + " " + written,
                          any -> constants.lastParameter() + numbers.size() + 1);
            });
    return new Statement(
        statement.examples().isEmpty() && !numbers.isEmpty() ? text : statement.text(),
        statement.role(),
        statement.calls(),
        statement.measured(),
        statement.searchPath(),
        statement.examples().isEmpty()
            ? List.of()
            : List.of(Call.of(Evidence.Source.STATISTICS, text, 0)));
  }

  /** All that the arguments name, together. */
  private List<Statement> named(Session session, EventListener events) {
    List<Statement> statements = new ArrayList<>();
    if (saved.isPresent()) {
      SavedWorkload workload = new SavedWorkloads(session).read(saved.get());
      statements.addAll(workload.statements());
      reportHidden(workload.hidden(), session, events);
      if (!workload.orphaned().isEmpty()) {
        events.warning(
            leftOut(workload.orphaned(), "roles that do not exist"),
            "A statement is planned with its own role's rights. Create the role, and let it read the tables.");
      }
    }
    JsonStatementSource.reportDatabases(imported, session, events);
    statements.addAll(JsonStatementSource.of(imported, session));
    statements.addAll(SqlTextSource.of(queries.orElse(List.of()), session.caller().role()));
    return statements;
  }

  private static String howToRecord(Session session) {
    return session.prerequisites().stream()
        .flatMap(prerequisite -> prerequisite.fix().stream())
        .findFirst()
        .orElse(
            "Let the application run against this database for a while, or pass its statements as queries.");
  }
}
