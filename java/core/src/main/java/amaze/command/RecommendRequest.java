package amaze.command;

import amaze.advisor.Budget;
import amaze.advisor.TuningProblem;
import amaze.apply.Approvals;
import amaze.apply.IndexBlocklist;
import amaze.apply.TrialBuild;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.db.Session;
import amaze.drift.Readvisor;
import amaze.llm.LlmSettings;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.workload.DatabaseContext;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The arguments that amaze_recommend and amaze_assess share, and the problem that they state. */
final class RecommendRequest {
  /** The problem on one server, with what it was made from. */
  record Posed(
      WorkloadSource.Loaded loaded,
      Predicate<Table> wanted,
      IndexBlocklist bars,
      TuningProblem problem) {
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
  private final RecommendationPipeline pipeline;
  private final TableFilter tables;
  private final IndicatorSource indicator;

  /** The time limit runs from here. */
  RecommendRequest(Arguments arguments, LlmSettings llm, List<String> ownOptions) {
    budget = Budget.parse(arguments.text("budget").orElse(null));
    String advisor = advisor(arguments);
    source = new WorkloadSource(arguments);
    int maxIndexes =
        arguments.integer("max_indexes", 0, Integer.MAX_VALUE).orElse(Integer.MAX_VALUE);
    deadline =
        Deadline.after(
            arguments.duration("time_limit").orElse(RecommendationPipeline.DEFAULT_TIME_LIMIT));
    options =
        arguments.options(
            Stream.of(
                    RecommendationPipeline.OPTIONS,
                    RecommendationPipeline.OPTIONS_BY_DAY,
                    ownOptions)
                .flatMap(List::stream)
                .toList());
    pipeline = new RecommendationPipeline(options, advisor, maxIndexes, llm);
    tables = new TableFilter(options);
    indicator = new IndicatorSource(arguments, options);
  }

  static String advisor(Arguments arguments) {
    return Advisors.named(arguments.text("advisor").orElse(Advisors.AMAZE));
  }

  Arguments options() {
    return options;
  }

  Posed pose(Session session, EventListener events) {
    DatabaseContext server =
        indicator.equip(source.connect(session), events).with(Approvals.stored(session));
    Predicate<Table> wanted = tables.resolve(server.catalog());
    Bytes bytes = budget.resolve(server.catalog()::sizeOfTables);
    pipeline.permitSessions(server);
    WorkloadSource.Loaded loaded = source.load(server, deadline, events);
    IndexBlocklist blocklist = IndexBlocklist.ofHarm(session);
    return new Posed(
        loaded,
        wanted,
        blocklist,
        pipeline.pose(loaded, wanted, blocklist, bytes, deadline, events));
  }

  /** Ends the run with the advisor's answer. */
  Result answer(RunRecorder run, Posed posed, Optional<TrialBuild.Scope> measuring) {
    return pipeline.answer(
        run, posed.loaded(), posed.problem(), posed.wanted(), posed.within(), measuring);
  }

  /** The same without measuring, and the run goes on. */
  RecommendationPipeline.Decision decide(RunRecorder run, Posed posed) {
    return pipeline.decide(
        run, posed.loaded(), posed.problem(), posed.wanted(), posed.within(), Optional.empty());
  }

  List<Readvisor> consultants(Posed posed) {
    return pipeline.consultants(posed.problem(), posed.wanted(), posed.bars());
  }
}
