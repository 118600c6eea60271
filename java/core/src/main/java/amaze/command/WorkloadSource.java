package amaze.command;

import amaze.catalog.Table;
import amaze.db.Caller;
import amaze.db.Prerequisite;
import amaze.db.Session;
import amaze.host.AmazeException;
import amaze.host.Deadline;
import amaze.host.Events;
import amaze.host.SqlState;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import amaze.text.Phrases;
import amaze.whatif.WhatIf;
import amaze.workload.GivenStatements;
import amaze.workload.ImportedStatements;
import amaze.workload.RecordedStatements;
import amaze.workload.Server;
import amaze.workload.SkippedStatement;
import amaze.workload.Statement;
import amaze.workload.Workload;
import amaze.workload.WorkloadPlanner;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Where a command's statements come from: its queries argument, or pg_stat_statements. */
final class WorkloadSource {
  /** Planning the statements may use this share of the time limit. */
  private static final double TIME_SHARE = 0.5;

  /**
   * A workload, ready for questions.
   *
   * @param age the time that pg_stat_statements has been counting, if it is the source
   */
  record Loaded(
      Server server, WhatIf whatIf, Optional<Duration> age, Optional<String> hintIfEmpty) {
    Workload workload() {
      return whatIf.workload();
    }
  }

  private final Optional<List<String>> queries;
  private final JsonNode imported;

  WorkloadSource(Arguments arguments) {
    imported = arguments.json().path("statements");
    queries =
        arguments
            .texts("queries")
            .or(() -> Optional.of(List.<String>of()).filter(any -> imported.isArray()));
    Optional<String> saved = arguments.text("workload");
    if (saved.isPresent()) {
      throw new AmazeException(
          SqlState.UNDEFINED_OBJECT,
          "there is no saved workload " + Phrases.quoted(saved.get()),
          "This version of amaze does not save workloads. Pass the statements as queries, or leave both out to use pg_stat_statements.");
    }
  }

  /** Checks the prerequisites that this source has. */
  Server connect(Session session) {
    for (Prerequisite prerequisite : Prerequisite.ofServer(session.database())) {
      boolean aboutRecording = prerequisite.name().startsWith("pg_stat_statements");
      // What was recorded before tracking was turned off is still a workload.
      if (!aboutRecording || (queries.isEmpty() && !prerequisite.name().endsWith("tracking"))) {
        prerequisite.require();
      }
    }
    return Server.of(session);
  }

  Loaded load(Server server, Deadline deadline, Events events) {
    Session session = server.session();
    if (!session.spareStatistics()) {
      events.warning(
          "pg_stat_statements.track is all, so the statements that amaze plans take up entries there",
          "A superuser can prevent that: ALTER ROLE "
              + Quoting.name(session.role())
              + " SET pg_stat_statements.track = 'none'.");
    }
    Optional<RecordedStatements> recorded =
        queries.isPresent() ? Optional.empty() : Optional.of(RecordedStatements.read(session));
    List<Statement> statements =
        recorded
            .map(RecordedStatements::statements)
            .orElseGet(
                () ->
                    Stream.concat(
                            ImportedStatements.of(imported, session).stream(),
                            GivenStatements.of(queries.orElseThrow(), session.caller().role())
                                .stream())
                        .toList());
    Workload workload =
        WorkloadPlanner.plan(server, statements, deadline.share(TIME_SHARE), events);

    requireCommitted(session.caller(), workload);

    List<String> hidden = recorded.map(RecordedStatements::hidden).orElse(List.of());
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
    reportGaps(server, workload, events);
    return new Loaded(
        server,
        new WhatIf(server, workload, deadline, events),
        recorded.map(RecordedStatements::age),
        recorded.filter(any -> workload.planned().isEmpty()).map(any -> howToRecord(session)));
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

  private static void reportGaps(Server server, Workload workload, Events events) {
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
