package amaze.command;

import amaze.apply.Build;
import amaze.apply.DdlJob;
import amaze.apply.DdlOptions;
import amaze.apply.DropReason;
import amaze.apply.Journal;
import amaze.apply.ManagedIndex;
import amaze.db.Session;
import amaze.history.History;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Arguments;
import amaze.text.Phrases;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** amaze_revert. It goes by the builds, which outlive their run. */
final class Revert implements Command {
  private final long runId;
  private final Optional<List<String>> chosen;
  private final DdlOptions ddlOptions;

  Revert(Arguments arguments) {
    runId = arguments.runId();
    Arguments options = arguments.options("dry_run", "lock_timeout", "patience", "indexes");
    chosen = options.texts("indexes");
    ddlOptions = DdlOptions.parse(options);
  }

  @Override
  public Result run(Session session, EventListener events) {
    History history = DdlJob.require(session);
    return Result.ofJob(session, ddlOptions, events, job -> revert(job, history));
  }

  private DdlJob.Report revert(DdlJob job, History history) {
    List<Build> builds =
        job.builds().all().stream().filter(build -> build.runId() == runId).toList();
    if (builds.isEmpty()) {
      // For its error, if there is no such run.
      history.run(Optional.of(runId));
    }
    List<String> names = builds.stream().map(Build::name).distinct().toList();
    for (String name : chosen.orElse(List.of())) {
      if (!names.contains(name)) {
        throw AmazeException.invalid(
            "amaze has built no index " + Phrases.quoted(name) + " for run " + runId,
            "The view amaze.indexes lists each index with its run_id.");
      }
    }
    Predicate<Build> wanted =
        build -> build.runId() == runId && chosen.orElse(names).contains(build.name());
    List<ManagedIndex> indexes =
        job.builds().owned().stream().filter(index -> wanted.test(index.build())).toList();
    for (ManagedIndex index : indexes) {
      if (!job.actsFor(index.owner())) {
        throw new AmazeException(
            SqlState.NO_PRIVILEGE,
            "must be owner of table " + index.build().table(),
            "Call as " + Quoting.name(index.owner()) + ".");
      }
    }
    for (Build build : builds) {
      if (wanted.test(build) && build.has(DropReason.HANDED_OVER)) {
        job.journal()
            .tell(build, Journal.SKIPPED, "amaze no longer manages it, because " + build.detail());
      }
    }
    indexes.forEach(
        index ->
            job.dropper()
                .drop(
                    index.build(), DropReason.UNDONE, "amaze_revert was called for run " + runId));
    return new DdlJob.Report("run " + runId + ": " + job.journal().tally(), true);
  }
}
