package amaze.autotune;

import amaze.apply.DdlJob;
import amaze.catalog.Table;
import amaze.history.statements.StatementHistory;
import amaze.spi.EventListener;
import amaze.text.Phrases;
import amaze.workload.SkippedStatement;
import amaze.workload.Workload;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;

/** How much of the application's work a tuning run has seen and planned. */
final class Coverage {
  /** A tuning run that could plan less of the workload's time cannot vouch for the database. */
  private static final double LEAST_PLANNED = 0.5;

  /** With no call in this long, the workload is only a memory of earlier tuning runs. */
  private static final Duration LONGEST_SILENCE = Duration.ofHours(12);

  private final DdlJob job;
  private final Workload workload;
  private final double readable;
  private final boolean silent;

  Coverage(DdlJob job, DecayedWorkload recent, Workload workload) {
    this.job = job;
    this.workload = workload;
    this.readable = recent.readableShare();
    Set<String> called = recent.history().calledSince(job.began().minus(LONGEST_SILENCE));
    this.silent = Collections.disjoint(called, StatementHistory.texts(workload).keySet());
  }

  /** Statements that the caller may not read count as not planned. */
  double plannedShare() {
    return silent ? 0 : readable * workload.plannedShare();
  }

  boolean isBlind() {
    return plannedShare() < LEAST_PLANNED;
  }

  /** A job that can never do anything must not look healthy. */
  void reportOthersTables(LongPredicate tables) {
    List<Table> wanted =
        workload.tables().stream().filter(table -> tables.test(table.oid())).toList();
    List<String> foreign =
        wanted.stream().filter(table -> !job.actsFor(table.owner())).map(Table::sql).toList();
    if (foreign.isEmpty()) {
      return;
    }
    String message =
        "left alone, because amaze_tune changes only its caller's tables: "
            + Phrases.some(foreign, 5);
    String hint = "Call or schedule it as their owner, or as a member of that role.";
    if (foreign.size() == wanted.size()) {
      job.events().warning(message, hint);
    } else {
      job.events().notice(message, hint);
    }
  }

  /** Gives the main cause of a blind tuning run. */
  void warn() {
    EventListener events = job.events();
    String start = "this tuning run is blind, because ";
    Optional<SkippedStatement> largest =
        workload.missed().stream().max(Comparator.comparingDouble(SkippedStatement::milliseconds));
    if (readable < LEAST_PLANNED || (!silent && readable <= workload.plannedShare())) {
      events.warning(
          start + "it may not read the statements of other roles",
          "A superuser can grant its role pg_monitor.");
    } else if (silent || largest.isEmpty()) {
      events.warning(
          start
              + "pg_stat_statements has recorded no statement on a table since the last tuning run",
          "Check that the application uses this database, and that nothing resets the statistics before the run.");
    } else {
      events.warning(
          start
              + "most of the workload could not be planned (for the largest part, "
              + Phrases.line(largest.get().reason(), 200)
              + ")",
          "amaze_explain() gives each statement's reason.");
    }
  }
}
