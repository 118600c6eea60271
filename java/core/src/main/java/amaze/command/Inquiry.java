package amaze.command;

import amaze.advisor.Budget;
import amaze.advisor.Problem;
import amaze.apply.Approvals;
import amaze.apply.Bars;
import amaze.apply.Rehearsal;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.db.Session;
import amaze.drift.Consultant;
import amaze.host.Deadline;
import amaze.host.Events;
import amaze.llm.LlmSettings;
import amaze.workload.Server;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The arguments that amaze_recommend and amaze_assess share, and the problem that they state. */
final class Inquiry {
  /** The problem on one server, with what it was made from. */
  record Posed(WorkloadSource.Loaded loaded, Predicate<Table> wanted, Bars bars, Problem problem) {
    Bytes budget() {
      return problem.limits().budget();
    }

    private String within() {
      return "a budget of " + budget();
    }
  }

  private final Budget budget;
  private final WorkloadSource source;
  private final Deadline deadline;
  private final Arguments options;
  private final Advising advising;
  private final TableFilter tables;
  private final IndicatorSource indicator;

  /** The time limit runs from here. */
  Inquiry(Arguments arguments, LlmSettings llm, List<String> ownOptions) {
    budget = Budget.parse(arguments.text("budget").orElse(null));
    String advisor = advisor(arguments);
    source = new WorkloadSource(arguments);
    int maxIndexes =
        arguments.integer("max_indexes", 0, Integer.MAX_VALUE).orElse(Integer.MAX_VALUE);
    deadline = Deadline.after(arguments.duration("time_limit").orElse(Advising.DEFAULT_TIME_LIMIT));
    options =
        arguments.options(
            Stream.of(Advising.OPTIONS, Advising.OPTIONS_BY_DAY, ownOptions)
                .flatMap(List::stream)
                .toList());
    advising = new Advising(options, advisor, maxIndexes, llm);
    tables = new TableFilter(options);
    indicator = new IndicatorSource(arguments, options);
  }

  static String advisor(Arguments arguments) {
    return Advisors.named(arguments.text("advisor").orElse(Advisors.AMAZE));
  }

  Arguments options() {
    return options;
  }

  Posed pose(Session session, Events events) {
    Server server =
        indicator.equip(source.connect(session), events).with(Approvals.stored(session));
    Predicate<Table> wanted = tables.resolve(server.catalog());
    Bytes bytes = budget.resolve(server.catalog()::sizeOfTables);
    advising.permitSessions(server);
    WorkloadSource.Loaded loaded = source.load(server, deadline, events);
    Bars bars = Bars.ofHarm(session);
    return new Posed(
        loaded, wanted, bars, advising.pose(loaded, wanted, bars, bytes, deadline, events));
  }

  /** Ends the run with the advisor's answer. */
  Result answer(Run run, Posed posed, Optional<Rehearsal.Scope> measuring) {
    return advising.answer(
        run, posed.loaded(), posed.problem(), posed.wanted(), posed.within(), measuring);
  }

  /** The same without measuring, and the run goes on. */
  Advising.Decision decide(Run run, Posed posed) {
    return advising.decide(
        run, posed.loaded(), posed.problem(), posed.wanted(), posed.within(), Optional.empty());
  }

  List<Consultant> consultants(Posed posed) {
    return advising.consultants(posed.problem(), posed.wanted(), posed.bars());
  }
}
