package amaze.command;

import amaze.apply.Application;
import amaze.apply.Approvals;
import amaze.apply.Care;
import amaze.apply.Works;
import amaze.catalog.Bytes;
import amaze.db.Session;
import amaze.history.History;
import amaze.host.Events;
import amaze.workload.Server;
import java.util.List;
import java.util.Optional;

/** amaze_apply. */
final class Apply implements Command {
  private final long runId;
  private final Optional<List<String>> chosen;
  private final List<String> approve;
  private final Care care;

  Apply(Arguments arguments) {
    runId = arguments.runId();
    Arguments options = arguments.options(Changes.OPTIONS, "indexes", "approve");
    approve = options.texts("approve").orElse(List.of());
    chosen = options.texts("indexes");
    care = Changes.care(options, Changes.PATIENCE);
  }

  @Override
  public Result run(Session session, Events events) {
    History history = Works.require(session);
    // A run of amaze_evaluate has no budget.
    Bytes budget =
        new Bytes(history.run(Optional.of(runId)).path("budget_bytes").asLong(Long.MAX_VALUE));
    Works done =
        Works.run(
            session,
            care,
            events,
            works -> {
              Server server = Server.of(session);
              Approvals approvals = new Approvals(works);
              approvals.add(Approvals.parse(approve, server));
              new Application(works, server, approvals, history, runId)
                  .run(
                      chosen,
                      () -> budget.minus(works.ledger().sizeOf(build -> build.runId() == runId)));
            });
    return Changes.finish(done, "run " + runId + ": " + Changes.summary(done), true);
  }
}
