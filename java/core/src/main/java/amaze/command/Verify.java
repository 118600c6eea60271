package amaze.command;

import amaze.apply.DdlJob;
import amaze.apply.DdlOptions;
import amaze.autotune.DecayedWorkload;
import amaze.autotune.IndexVerifier;
import amaze.db.Prerequisite;
import amaze.db.Session;
import amaze.history.History;
import amaze.history.statements.StatementHistory;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.workload.DatabaseContext;

/** amaze_verify: a night's first step, for those who apply by hand. */
final class Verify implements Command {
  private final DdlOptions ddlOptions;

  Verify(Arguments arguments) {
    ddlOptions =
        DdlCommandSupport.care(
            arguments.options("dry_run", "lock_timeout", "patience"), DdlCommandSupport.PATIENCE);
  }

  @Override
  public Result run(Session session, EventListener events) {
    require(session, events);
    DdlJob done =
        DdlJob.run(
            session,
            ddlOptions,
            events,
            job -> {
              StatementHistory statementHistory = job.trafficLog().traffic();
              WorkloadSource.reportHidden(
                  DecayedWorkload.hidden(job, statementHistory), session, events);
              WorkloadSource.Loaded loaded =
                  WorkloadSource.load(
                      DatabaseContext.of(session),
                      DecayedWorkload.statements(job, statementHistory),
                      Deadline.after(RecommendationPipeline.DEFAULT_TIME_LIMIT),
                      events);
              new IndexVerifier(job, statementHistory, loaded.whatIf()).run(any -> true);
            });
    return DdlCommandSupport.finish(done, DdlCommandSupport.summary(done), true);
  }

  /** What a build needs, and pg_stat_statements too. */
  static History require(Session session, EventListener events) {
    History history = DdlJob.require(session);
    Prerequisite.ofServer(session.database()).forEach(Prerequisite::require);
    WorkloadSource.spareStatistics(session, events);
    return history;
  }
}
