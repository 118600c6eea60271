package amaze.command;

import amaze.catalog.Table;
import amaze.db.Caller;
import amaze.db.Prerequisite;
import amaze.db.Session;
import amaze.history.SavedWorkload;
import amaze.history.SavedWorkloads;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import amaze.text.Phrases;
import amaze.whatif.WhatIf;
import amaze.workload.DatabaseContext;
import amaze.workload.JsonStatementSource;
import amaze.workload.SkippedStatement;
import amaze.workload.SqlTextSource;
import amaze.workload.StatStatementsSource;
import amaze.workload.Statement;
import amaze.workload.Workload;
import amaze.workload.WorkloadPlanner;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Where a command's statements come from: its arguments, or else pg_stat_statements. */
final class WorkloadSource {
  /** Planning the statements may use this share of the time that their reading has left. */
  private static final double TIME_SHARE = 0.5;

  private static final String HIDDEN =
      "That is of the statements that you may read. For the others you need pg_read_all_stats.";

  /**
   * A workload, ready for questions.
   *
   * @param age the time that pg_stat_statements has been counting, if it is the source
   */
  record Loaded(
      DatabaseContext server, WhatIf whatIf, Optional<Duration> age, Optional<String> hintIfEmpty) {
    Workload workload() {
      return whatIf.workload();
    }
  }

  private final Optional<List<String>> queries;
  private final JsonNode imported;
  private final Optional<String> saved;

  WorkloadSource(Arguments arguments) {
    imported = arguments.json().path("statements");
    queries =
        arguments
            .texts("queries")
            .or(() -> Optional.of(List.<String>of()).filter(any -> imported.isArray()));
    saved = arguments.text("workload");
  }

  /** Checks the prerequisites that this source has. */
  DatabaseContext connect(Session session) {
    for (Prerequisite prerequisite : Prerequisite.ofServer(session.database())) {
      if (!prerequisite.isAboutRecording() || (isLive() && !prerequisite.allowsReading())) {

        prerequisite.require();
      }
    }
    return DatabaseContext.of(session);
  }

  Loaded load(DatabaseContext server, Deadline deadline, EventListener events) {
    Session session = server.session();
    spareStatistics(session, events);
    Optional<StatStatementsSource> recorded =
        isLive() ? Optional.of(StatStatementsSource.read(session)) : Optional.empty();
    List<Statement> statements =
        recorded.map(StatStatementsSource::statements).orElseGet(() -> named(session, events));
    Workload workload =
        WorkloadPlanner.plan(server, statements, deadline.shareOfRest(TIME_SHARE), events);

    requireCommitted(session.caller(), workload);

    recorded.ifPresent(read -> reportHidden(read.hidden(), session, events));
    reportGaps(server, workload, events);
    return new Loaded(
        server,
        new WhatIf(server, workload, deadline, events),
        recorded.map(StatStatementsSource::age),
        recorded
            .filter(any -> workload.planned().isEmpty())
            .map(read -> read.hidden().isEmpty() ? howToRecord(session) : HIDDEN));
  }

  /** For statements that come from elsewhere than a command's arguments. */
  static Loaded load(
      DatabaseContext server, List<Statement> statements, Deadline deadline, EventListener events) {
    Workload workload =
        WorkloadPlanner.plan(server, statements, deadline.shareOfRest(TIME_SHARE), events);
    reportGaps(server, workload, events);
    return new Loaded(
        server,
        new WhatIf(server, workload, deadline, events),
        Optional.empty(),
        Optional.of("Let the application run against this database for a while."));
  }

  static void spareStatistics(Session session, EventListener events) {
    if (!session.spareStatistics()) {
      events.warning(
          "pg_stat_statements.track is all, so the statements that amaze plans take up entries there",
          "A superuser can prevent that: ALTER ROLE "
              + Quoting.name(session.role())
              + " SET pg_stat_statements.track = 'none'.");
    }
  }

  /** Takes the role of each statement. */
  static void reportHidden(List<String> hidden, Session session, EventListener events) {
    if (!hidden.isEmpty()) {
      events.notice(
          "left out "
              + Phrases.statements(hidden.size())
              + " of other roles ("
              + Phrases.some(new TreeSet<>(hidden), 5)
              + "), which you may not read",
          "A superuser can GRANT pg_read_all_stats TO "
              + Quoting.name(session.caller().role())
              + ".");
    }
  }

  private boolean isLive() {
    return queries.isEmpty() && saved.isEmpty();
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
            "left out "
                + Phrases.statements(workload.orphaned().size())
                + " of roles that do not exist ("
                + Phrases.some(new TreeSet<>(workload.orphaned()), 5)
                + ")",
            "A statement is planned with its own role's rights. Create the role, and let it read the tables.");
      }
    }
    JsonStatementSource.reportDatabases(imported, session, events);
    statements.addAll(JsonStatementSource.of(imported, session));
    statements.addAll(SqlTextSource.of(queries.orElse(List.of()), session.caller().role()));
    return statements;
  }

  private static void requireCommitted(Caller caller, Workload workload) {
    for (SkippedStatement skipped : workload.missed()) {
      for (String name : caller.created()) {
        if (skipped.reason().contains(name)
            && Tokens.of(skipped.statement().text()).list().stream()
                .anyMatch(token -> token.isName() && token.name().equals(name))) {
          throw Caller.mustCommit(
              "the workload uses " + Phrases.quoted(name) + ", which this transaction has created");
        }
      }
    }
  }

  private static void reportGaps(DatabaseContext server, Workload workload, EventListener events) {
    Set<String> notAssumed = server.sandbox().rolesNotAssumed();
    if (!notAssumed.isEmpty()) {
      events.notice(
          "the statements of "
              + Phrases.some(notAssumed, 5)
              + " were planned with the rights of "
              + server.session().role(),
          "With pg_read_all_data that gives the same plans, except under row security.");
      List<String> secured = server.catalog().underRowSecurity(workload.tables());
      if (!secured.isEmpty()) {
        events.notice(
            "row security hides the statistics of "
                + Phrases.some(secured, 5)
                + " from "
                + server.session().role()
                + ", so the planner can only guess",
            "ALTER ROLE "
                + Quoting.name(server.session().role())
                + " BYPASSRLS would show them, and every row too.");
      }
    }
    List<String> unanalyzed =
        workload.tables().stream()
            .filter(table -> !table.storage().analyzed())
            .map(Table::sql)
            .toList();
    if (!unanalyzed.isEmpty()) {
      events.notice(
          "there are no statistics for "
              + Phrases.some(unanalyzed, 5)
              + ", so the planner can only guess",
          "Run ANALYZE, then ask again.");
    }
  }

  private static String howToRecord(Session session) {
    return Prerequisite.ofServer(session.database()).stream()
        .flatMap(prerequisite -> prerequisite.fix().stream())
        .findFirst()
        .orElse(
            "Let the application run against this database for a while, or pass its statements as queries.");
  }
}
