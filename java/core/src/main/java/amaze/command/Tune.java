package amaze.command;

import amaze.advisor.Budget;
import amaze.apply.Approvals;
import amaze.apply.DdlJob;
import amaze.apply.DdlOptions;
import amaze.apply.MaintenanceWindow;
import amaze.autotune.TuningRunLog;
import amaze.catalog.Bytes;
import amaze.db.Session;
import amaze.history.History;
import amaze.index.unused.StatsAge;
import amaze.llm.LlmSettings;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.workload.DatabaseContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** amaze_tune's arguments, and the record of its night. */
final class Tune implements Command {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final Budget budget;
  private final DdlOptions ddlOptions;
  private final IndicatorSource indicator;
  private final Duration keep;
  private final TuningCycle.TuneOptions orders;
  private boolean begun;

  Tune(Arguments arguments, LlmSettings llm) {
    budget = Budget.parse(arguments.text("budget").orElse(null));
    Arguments options =
        arguments.options(
            Stream.concat(
                    DdlCommandSupport.OPTIONS.stream(), RecommendationPipeline.OPTIONS.stream())
                .toList(),
            "time_limit",
            "retire_after",
            "keep",
            "approve");
    ddlOptions = DdlCommandSupport.care(options, PATIENCE);
    keep = options.duration("keep").orElse(Duration.ofDays(90));
    orders =
        new TuningCycle.TuneOptions(
            arguments,
            new RecommendationPipeline(options, Advisors.AMAZE, Integer.MAX_VALUE, llm),
            new TableFilter(options),
            options.texts("approve").orElse(List.of()),
            options.duration("time_limit").orElse(RecommendationPipeline.DEFAULT_TIME_LIMIT),
            options.duration("retire_after").orElse(StatsAge.LONG_ENOUGH));
    indicator = new IndicatorSource(arguments, options);
  }

  @Override
  public Result run(Session session, EventListener events) {
    try {
      return night(session, events);
    } catch (AmazeException failure) {
      // A call that finds another at work must not hide that one's row from amaze.status.
      if (!begun
          && !ddlOptions.dryRun()
          && !failure.endsRun()
          && !failure.is(SqlState.OBJECT_IN_USE)) {
        TuningRunLog.refused(session, orders.arguments().json(), failure);
      }
      throw failure;
    }
  }

  private Result night(Session session, EventListener events) {
    History history = Verify.require(session, events);
    DatabaseContext server = indicator.equip(DatabaseContext.of(session), events);
    TuningCycle night = new TuningCycle(orders, server, history);
    DdlJob done =
        DdlJob.run(
            session,
            ddlOptions,
            events,
            job -> record(night, job, budget.resolve(server.catalog()::sizeOfTables)));
    return DdlCommandSupport.finish(done, night.summary(), night.isComplete());
  }

  Optional<MaintenanceWindow> window() {
    return ddlOptions.window();
  }

  /** Throws now what a scheduled night would throw before it began. */
  void check(Session session, EventListener events) {
    Verify.require(session, events);
    DatabaseContext server = DatabaseContext.of(session);
    orders.tables().resolveOids(server.catalog());
    Approvals.parse(orders.approve(), server);
    ddlOptions.window().ifPresent(window -> window.closing(session.database()));
  }

  private void record(TuningCycle night, DdlJob job, Bytes bytes) {
    TuningRunLog log = new TuningRunLog(job, orders.arguments().json());
    begun = true;
    try {
      log.expire(keep);
      log.end(night.run(job, log, bytes), night.summary(), bytes, night.runId());
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError caught) {
      AmazeException failure = AmazeException.from(caught);
      // Without a connection, the next call closes the night.
      if (!failure.endsRun() || failure.is(SqlState.CANCELED)) {
        log.end(
            failure.endsRun() ? TuningRunLog.Outcome.INTERRUPTED : TuningRunLog.Outcome.FAILED,
            failure.withoutValues(),
            bytes,
            night.runId());
      }
      throw failure;
    }
  }
}
