package amaze.command;

import amaze.apply.Approvals;
import amaze.apply.Build;
import amaze.apply.DdlJob;
import amaze.apply.DdlOptions;
import amaze.apply.DropReason;
import amaze.apply.HiddenDrops;
import amaze.apply.Journal;
import amaze.apply.ManagedIndex;
import amaze.apply.RedesignApplier;
import amaze.apply.RedesignReverter;
import amaze.apply.RunApplier;
import amaze.apply.TrialOptions;
import amaze.apply.TrialRunner;
import amaze.autotune.Probation;
import amaze.autotune.TuningCycle;
import amaze.catalog.Bytes;
import amaze.db.Session;
import amaze.db.replica.PlanningServers;
import amaze.history.History;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.text.Arguments;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * amaze_apply, amaze_revert and amaze_verify, the clean-up after one of them has died, and the
 * watcher.
 */
final class DdlCommands {
  /** Nobody has asked for a clean-up, so it waits for less time than the next call waits for it. */
  private static final Duration BRIEF = Duration.ofSeconds(2);

  private DdlCommands() {}

  static Command apply(Arguments arguments) {
    long runId = arguments.runId();
    Arguments options =
        arguments.options(
            DdlOptions.NAMES,
            "indexes",
            "approve",
            RedesignApplier.PROBATION,
            PlanningServers.OPTION);
    Optional<Duration> probation = RedesignApplier.probation(options);
    List<String> approve = options.texts("approve").orElse(List.of());
    Optional<List<String>> chosen = options.texts("indexes");
    DdlOptions ddl = DdlOptions.parse(options);
    return (session, events) -> {
      History history = DdlJob.require(session);
      ObjectNode run = history.run(Optional.of(runId));
      // A run of amaze_evaluate has no budget.
      long budget = run.path("budget_bytes").asLong(Long.MAX_VALUE);
      Consumer<DdlJob> work =
          job -> {
            DatabaseContext server = DatabaseContext.of(session);
            Approvals approvals = new Approvals(job);
            approvals.add(Approvals.parse(approve, server));
            Probation watch = new Probation(job);
            watch.review();
            if (run.path("command").asText().equals("redesign")) {
              new RedesignApplier(job, server, history, runId)
                  .run(chosen, approvals, probation, watch);
              return;
            }
            RedesignApplier.skipDrops(job, history, runId);
            Supplier<Bytes> room =
                () -> new Bytes(budget).minus(job.builds().sizeOf(build -> build.runId() == runId));
            new RunApplier(job, server, approvals, history, runId).run(chosen, room);
            new TrialRunner(job).run();
          };
      return Result.ofJob(session, ddl, events, tallied("run " + runId, work));
    };
  }

  static Command revert(Arguments arguments) {
    long runId = arguments.runId();
    Arguments options = arguments.options("dry_run", "lock_timeout", "patience", "indexes");
    Optional<List<String>> chosen = options.texts("indexes");
    DdlOptions ddl = DdlOptions.parse(options);
    return (session, events) -> {
      History history = DdlJob.require(session);
      Consumer<DdlJob> work = job -> revert(job, history, runId, chosen);
      return Result.ofJob(session, ddl, events, tallied("run " + runId, work));
    };
  }

  /** The first step of a tuning run, for those who apply by hand. */
  static Command verify(Arguments arguments) {
    DdlOptions ddl =
        DdlOptions.parse(
            arguments.options("dry_run", "lock_timeout", "patience", PlanningServers.OPTION));
    return (session, events) -> {
      TuningCycle.require(session, events);
      return Result.ofJob(
          session, ddl, events, tallied("verification finished", TuningCycle::verify));
    };
  }

  /** The arguments are those of the procedure that has died. */
  static Command cleanUp(Arguments arguments) {
    return (session, events) -> {
      if (!arguments.json().at("/options/dry_run").asBoolean()) {
        recover(session, events);
      }
      return Result.NONE;
    };
  }

  /** One look of the watcher of a probation. It gives a row for each index that is still hidden. */
  static Result watch(Session session, EventListener events) {
    DdlJob.require(session);
    if (Probation.watch(session, events)) {
      // For the comments. If another job is running, the one after it restores them.
      AmazeException.attempt(
          () -> {
            recover(session, events);
            return true;
          });
    }
    return Result.of(
        "drop_id",
        new HiddenDrops(session)
            .inEffect().stream().map(id -> Json.object().put("drop_id", id)).toList());
  }

  private static void recover(Session session, EventListener events) {
    TrialOptions trial = TrialOptions.parse(Arguments.NONE);
    DdlJob.recover(
        session,
        new DdlOptions(BRIEF, BRIEF, BRIEF, Bytes.ZERO, Optional.empty(), false, trial),
        events);
  }

  private static Function<DdlJob, DdlJob.Report> tallied(String label, Consumer<DdlJob> work) {
    return job -> {
      work.accept(job);
      return new DdlJob.Report(label + ": " + job.journal().tally(), true);
    };
  }

  /** It goes by the builds, which outlive their run. */
  private static void revert(
      DdlJob job, History history, long runId, Optional<List<String>> chosen) {
    if (!job.drops().ofRun(runId).isEmpty()) {
      new RedesignReverter(job, runId).run(chosen);
      return;
    }
    List<Build> builds =
        job.builds().all().stream().filter(build -> build.runId() == runId).toList();
    if (builds.isEmpty()) {
      // For its error, if there is no such run.
      history.run(Optional.of(runId));
    }
    List<String> names = builds.stream().map(Build::name).toList();
    for (String name : chosen.orElse(List.of())) {
      if (!names.contains(name)) {
        throw AmazeException.invalid(
            "amaze has built no index " + Phrases.quoted(name) + " for run " + runId,
            "The view amaze.indexes lists each index with its run_id.");
      }
    }
    List<Build> wanted =
        builds.stream().filter(build -> chosen.orElse(names).contains(build.name())).toList();
    List<ManagedIndex> live =
        job.builds().owned().stream().filter(index -> wanted.contains(index.build())).toList();
    for (ManagedIndex index : live) {
      job.session().requireOwner(index.build().table(), index.owner(), "Call as %s.");
    }
    for (Build build : wanted) {
      if (build.isMigrated()) {
        job.journal()
            .tell(build, Journal.SKIPPED, "amaze has not built it. Take its migration back");
      } else if (build.has(DropReason.HANDED_OVER)) {
        String why = "amaze no longer manages it, because " + build.detail();
        job.journal().tell(build, Journal.SKIPPED, why);
      }
    }
    String why = "amaze_revert was called for run " + runId;
    job.dropper()
        .drop(live.stream().map(ManagedIndex::build).toList(), DropReason.UNDONE, any -> why);
  }
}
