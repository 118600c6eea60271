package amaze.command;

import amaze.apply.DdlJob;
import amaze.apply.DdlOptions;
import amaze.autotune.DecayedWorkload;
import amaze.autotune.IndexVerifier;
import amaze.autotune.TuningCycle;
import amaze.db.Session;
import amaze.pipeline.AdviceOptions;
import amaze.pipeline.Pipeline;
import amaze.pipeline.PlannedWorkload;
import amaze.spi.EventListener;
import amaze.text.Arguments;
import amaze.workload.DatabaseContext;

/** amaze_verify: the first step of a tuning run, for those who apply by hand. */
final class Verify implements Command {
  private final DdlOptions ddlOptions;

  Verify(Arguments arguments) {
    ddlOptions = DdlOptions.parse(arguments.options("dry_run", "lock_timeout", "patience"));
  }

  @Override
  public Result run(Session session, EventListener events) {
    TuningCycle.require(session, events);
    return Result.ofJob(session, ddlOptions, events, Verify::verify);
  }

  private static DdlJob.Report verify(DdlJob job) {
    DecayedWorkload recent = new DecayedWorkload(job);
    PlannedWorkload plans =
        new Pipeline(DatabaseContext.of(job.session()), AdviceOptions.DEFAULT.start(), job.events())
            .plan(recent.all());
    new IndexVerifier(job, recent.history(), plans.whatIf()).run(any -> true);
    return new DdlJob.Report("verification finished: " + job.journal().tally(), true);
  }
}
