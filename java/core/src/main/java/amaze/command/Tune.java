package amaze.command;

import amaze.advisor.Budget;
import amaze.apply.Approvals;
import amaze.apply.DdlJob;
import amaze.apply.DdlOptions;
import amaze.apply.MaintenanceWindow;
import amaze.autotune.TuningCycle;
import amaze.autotune.TuningRunLog;
import amaze.catalog.Bytes;
import amaze.db.Session;
import amaze.history.History;
import amaze.index.unused.StatsAge;
import amaze.llm.LlmSettings;
import amaze.pipeline.AdviceOptions;
import amaze.pipeline.Demand;
import amaze.pipeline.IndicatorSource;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Arguments;
import amaze.text.Json;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** amaze_tune. */
final class Tune implements Command {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final Budget budget;
  private final DdlOptions ddlOptions;
  private final TuningCycle.Options options;
  private final boolean train;
  private boolean begun;

  Tune(Arguments arguments, LlmSettings llm) {
    budget = Budget.parse(arguments.text("budget").orElse(null));
    List<String> shared =
        Stream.concat(DdlOptions.NAMES.stream(), AdviceOptions.NAMES.stream()).toList();
    Arguments given =
        arguments.options(shared, "time_limit", "retire_after", "keep", "approve", "train");
    train = given.flag("train", given.flag(IndicatorSource.OPTION, true));
    ddlOptions = DdlOptions.parse(given, PATIENCE);
    options =
        new TuningCycle.Options(
            arguments,
            AdviceOptions.parse(arguments, given, llm),
            given.texts("approve").orElse(List.of()),
            given.duration("retire_after").orElse(StatsAge.LONG_ENOUGH),
            given.duration("keep").orElse(Duration.ofDays(90)));
  }

  @Override
  public Result run(Session session, EventListener events) {
    try {
      History history = TuningCycle.require(session, events);
      DatabaseContext server =
          options.advice().indicator().addTo(DatabaseContext.of(session), events);
      return Result.ofJob(session, ddlOptions, events, job -> tune(job, server, history));
    } catch (AmazeException failure) {
      throw noted(session, failure);
    }
  }

  /**
   * One row: what it owns, and what it could save with each part of its budget. Nothing is changed.
   */
  Result demand(Session session, EventListener events) {
    try {
      History history = TuningCycle.require(session, events);
      DatabaseContext server =
          options.advice().indicator().addTo(DatabaseContext.of(session), events);
      boolean open =
          ddlOptions.dryRun()
              || window().filter(window -> window.closing(session.database()).passed()).isEmpty();
      ObjectNode row = Json.object();
      DdlJob.run(
          session,
          ddlOptions.asDryRun(),
          events,
          job -> {
            Bytes owned = job.builds().sizeOf(any -> true);
            TuningRunLog log =
                new TuningRunLog(
                    job,
                    options.arguments().json(),
                    budget.resolve(server.catalog()::sizeOfTables));
            Demand demand =
                open
                    ? TuningCycle.demand(job, log, options, server, history)
                    : new Demand(owned, List.of());
            row.put("owned", owned.value()).setAll(demand.json());
            return new DdlJob.Report("", true);
          });
      return Result.of("owned fixed choices", List.of(row));
    } catch (AmazeException failure) {
      throw noted(session, failure);
    }
  }

  Optional<MaintenanceWindow> window() {
    return ddlOptions.window();
  }

  /** Throws now what a scheduled run would throw before it began. */
  void check(Session session, EventListener events) {
    TuningCycle.require(session, events);
    DatabaseContext server = DatabaseContext.of(session);
    options.advice().tables().resolveOids(server.catalog());
    Approvals.parse(options.approve(), server);
    ddlOptions.trial().require(session);
    ddlOptions.window().ifPresent(window -> window.closing(session.database()));
  }

  private AmazeException noted(Session session, AmazeException failure) {
    // A call that finds another at work must not hide that one's row from amaze.status.
    if (!begun
        && !ddlOptions.dryRun()
        && !failure.endsRun()
        && !failure.is(SqlState.OBJECT_IN_USE)) {
      TuningRunLog.refused(session, options.arguments().json(), failure);
    }
    return failure;
  }

  private DdlJob.Report tune(DdlJob job, DatabaseContext server, History history) {
    Bytes bytes = budget.resolve(server.catalog()::sizeOfTables);
    TuningRunLog log = new TuningRunLog(job, options.arguments().json(), bytes);
    begun = true;
    DdlJob.Report report = TuningCycle.run(job, log, options, server, history);
    if (train && !job.isDryRun() && !job.isOutsideWindow()) {
      Train.afterTuning(job);
    }
    return report;
  }
}
