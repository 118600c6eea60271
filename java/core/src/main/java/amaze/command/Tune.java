package amaze.command;

import amaze.advisor.Budget;
import amaze.apply.Approvals;
import amaze.apply.Care;
import amaze.apply.Window;
import amaze.apply.Works;
import amaze.catalog.Bytes;
import amaze.db.Session;
import amaze.history.History;
import amaze.host.AmazeException;
import amaze.host.Events;
import amaze.host.SqlState;
import amaze.index.unused.Counters;
import amaze.llm.LlmSettings;
import amaze.night.NightLog;
import amaze.workload.Server;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** amaze_tune's arguments, and the record of its night. */
final class Tune implements Command {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final Budget budget;
  private final Care care;
  private final IndicatorSource indicator;
  private final Duration keep;
  private final Night.Orders orders;
  private boolean begun;

  Tune(Arguments arguments, LlmSettings llm) {
    budget = Budget.parse(arguments.text("budget").orElse(null));
    Arguments options =
        arguments.options(
            Stream.concat(Changes.OPTIONS.stream(), Advising.OPTIONS.stream()).toList(),
            "time_limit",
            "retire_after",
            "keep",
            "approve");
    care = Changes.care(options, PATIENCE);
    keep = options.duration("keep").orElse(Duration.ofDays(90));
    orders =
        new Night.Orders(
            arguments,
            new Advising(options, Advisors.AMAZE, Integer.MAX_VALUE, llm),
            new TableFilter(options),
            options.texts("approve").orElse(List.of()),
            options.duration("time_limit").orElse(Advising.DEFAULT_TIME_LIMIT),
            options.duration("retire_after").orElse(Counters.LONG_ENOUGH));
    indicator = new IndicatorSource(arguments, options);
  }

  @Override
  public Result run(Session session, Events events) {
    try {
      return night(session, events);
    } catch (AmazeException failure) {
      // A call that finds another at work must not hide that one's row from amaze.status.
      if (!begun && !care.dryRun() && !failure.endsRun() && !failure.is(SqlState.OBJECT_IN_USE)) {
        NightLog.refused(session, orders.arguments().json(), failure);
      }
      throw failure;
    }
  }

  private Result night(Session session, Events events) {
    History history = Verify.require(session, events);
    Server server = indicator.equip(Server.of(session), events);
    Night night = new Night(orders, server, history);
    Works done =
        Works.run(
            session,
            care,
            events,
            works -> record(night, works, budget.resolve(server.catalog()::sizeOfTables)));
    return Changes.finish(done, night.summary(), night.isComplete());
  }

  Optional<Window> window() {
    return care.window();
  }

  /** Throws now what a scheduled night would throw before it began. */
  void check(Session session, Events events) {
    Verify.require(session, events);
    Server server = Server.of(session);
    orders.tables().resolveOids(server.catalog());
    Approvals.parse(orders.approve(), server);
    care.window().ifPresent(window -> window.closing(session.database()));
  }

  private void record(Night night, Works works, Bytes bytes) {
    NightLog log = new NightLog(works, orders.arguments().json());
    begun = true;
    try {
      log.expire(keep);
      log.end(night.run(works, log, bytes), night.summary(), bytes, night.runId());
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError caught) {
      AmazeException failure = AmazeException.from(caught);
      // Without a connection, the next call closes the night.
      if (!failure.endsRun() || failure.is(SqlState.CANCELED)) {
        log.end(
            failure.endsRun() ? NightLog.Outcome.INTERRUPTED : NightLog.Outcome.FAILED,
            failure.withoutValues(),
            bytes,
            night.runId());
      }
      throw failure;
    }
  }
}
