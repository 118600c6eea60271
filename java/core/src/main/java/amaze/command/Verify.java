package amaze.command;

import amaze.apply.Care;
import amaze.apply.Works;
import amaze.db.Prerequisite;
import amaze.db.Session;
import amaze.history.History;
import amaze.host.Deadline;
import amaze.host.Events;
import amaze.night.Blend;
import amaze.night.Verification;
import amaze.traffic.Traffic;
import amaze.workload.Server;

/** amaze_verify: a night's first step, for those who apply by hand. */
final class Verify implements Command {
  private final Care care;

  Verify(Arguments arguments) {
    care = Changes.care(arguments.options("dry_run", "lock_timeout", "patience"), Changes.PATIENCE);
  }

  @Override
  public Result run(Session session, Events events) {
    require(session, events);
    Works done =
        Works.run(
            session,
            care,
            events,
            works -> {
              Traffic traffic = works.trafficLog().traffic();
              WorkloadSource.reportHidden(Blend.hidden(works, traffic), session, events);
              WorkloadSource.Loaded loaded =
                  WorkloadSource.load(
                      Server.of(session),
                      Blend.statements(works, traffic),
                      Deadline.after(Advising.DEFAULT_TIME_LIMIT),
                      events);
              new Verification(works, traffic, loaded.whatIf()).run(any -> true);
            });
    return Changes.finish(done, Changes.summary(done), true);
  }

  /** What a build needs, and pg_stat_statements too. */
  static History require(Session session, Events events) {
    History history = Works.require(session);
    Prerequisite.ofServer(session.database()).forEach(Prerequisite::require);
    WorkloadSource.spareStatistics(session, events);
    return history;
  }
}
