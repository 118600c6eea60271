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
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Arguments;
import amaze.workload.DatabaseContext;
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
  private boolean begun;

  Tune(Arguments arguments, LlmSettings llm) {
    budget = Budget.parse(arguments.text("budget").orElse(null));
    List<String> shared =
        Stream.concat(DdlOptions.NAMES.stream(), AdviceOptions.NAMES.stream()).toList();
    Arguments given = arguments.options(shared, "time_limit", "retire_after", "keep", "approve");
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
      // A call that finds another at work must not hide that one's row from amaze.status.
      if (!begun
          && !ddlOptions.dryRun()
          && !failure.endsRun()
          && !failure.is(SqlState.OBJECT_IN_USE)) {
        TuningRunLog.refused(session, options.arguments().json(), failure);
      }
      throw failure;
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

  private DdlJob.Report tune(DdlJob job, DatabaseContext server, History history) {
    Bytes bytes = budget.resolve(server.catalog()::sizeOfTables);
    TuningRunLog log = new TuningRunLog(job, options.arguments().json(), bytes);
    begun = true;
    return TuningCycle.run(job, log, options, server, history);
  }
}
