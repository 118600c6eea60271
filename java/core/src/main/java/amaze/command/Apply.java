package amaze.command;

import amaze.apply.Approvals;
import amaze.apply.DdlJob;
import amaze.apply.DdlOptions;
import amaze.apply.RunApplier;
import amaze.catalog.Bytes;
import amaze.db.Session;
import amaze.history.History;
import amaze.spi.EventListener;
import amaze.text.Arguments;
import amaze.workload.DatabaseContext;
import java.util.List;
import java.util.Optional;

/** amaze_apply. */
final class Apply implements Command {
  private final long runId;
  private final Optional<List<String>> chosen;
  private final List<String> approve;
  private final DdlOptions ddlOptions;

  Apply(Arguments arguments) {
    runId = arguments.runId();
    Arguments options = arguments.options(DdlOptions.NAMES, "indexes", "approve");
    approve = options.texts("approve").orElse(List.of());
    chosen = options.texts("indexes");
    ddlOptions = DdlOptions.parse(options);
  }

  @Override
  public Result run(Session session, EventListener events) {
    History history = DdlJob.require(session);
    // A run of amaze_evaluate has no budget.
    Bytes budget =
        new Bytes(history.run(Optional.of(runId)).path("budget_bytes").asLong(Long.MAX_VALUE));
    return Result.ofJob(
        session,
        ddlOptions,
        events,
        job -> {
          DatabaseContext server = DatabaseContext.of(session);
          Approvals approvals = new Approvals(job);
          approvals.add(Approvals.parse(approve, server));
          new RunApplier(job, server, approvals, history, runId)
              .run(
                  chosen, () -> budget.minus(job.builds().sizeOf(build -> build.runId() == runId)));
          return new DdlJob.Report("run " + runId + ": " + job.journal().tally(), true);
        });
  }
}
