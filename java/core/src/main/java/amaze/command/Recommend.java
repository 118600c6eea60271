package amaze.command;

import amaze.advisor.Budget;
import amaze.advisor.TuningProblem;
import amaze.apply.IndexBlocklist;
import amaze.apply.RollbackTransaction;
import amaze.autotune.RejectedIndexes;
import amaze.catalog.Bytes;
import amaze.db.Session;
import amaze.llm.LlmSettings;
import amaze.pipeline.AdviceOptions;
import amaze.pipeline.AdvisorChoice;
import amaze.pipeline.Demand;
import amaze.pipeline.InputWorkload;
import amaze.pipeline.ModelOptions;
import amaze.pipeline.Pipeline;
import amaze.pipeline.PlannedWorkload;
import amaze.pipeline.Recommendation;
import amaze.pipeline.WorkloadSource;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.text.Arguments;
import amaze.workload.DatabaseContext;
import amaze.workload.ExecutedPlans;
import java.util.List;
import java.util.stream.Stream;

/** amaze_recommend. */
final class Recommend implements Command {
  /** The options that amaze_assess takes too. */
  static final List<String> OPTIONS =
      Stream.concat(AdviceOptions.NAMES.stream(), AdvisorChoice.OPTIONS.stream()).toList();

  private final Arguments arguments;
  private final Budget budget;
  private final WorkloadSource source;
  private final AdviceOptions options;
  private final Deadline deadline;
  private final boolean measure;

  Recommend(Arguments arguments, LlmSettings llm) {
    this(
        arguments,
        arguments.options(
            Stream.concat(OPTIONS.stream(), ModelOptions.NAMES.stream()).toList(), "measure"),
        llm);
  }

  Recommend(Arguments arguments, Arguments given, LlmSettings llm) {
    this.arguments = arguments;
    budget = Budget.parse(arguments.text("budget").orElse(null));
    source = new WorkloadSource(arguments);
    options = AdviceOptions.parse(arguments, given, llm);
    deadline = options.start();
    measure =
        switch (given.text("measure").orElse("false")) {
          case "false" -> false;
          case "true", "all" -> true;
          default -> throw given.invalid("measure", "Use true, false or \"all\".");
        };
  }

  @Override
  public Result run(Session session, EventListener events) {
    Pipeline pipeline = open(session, events);
    return Result.of(pipeline.store("recommend", arguments, advise(pipeline, !measure), List.of()));
  }

  /** One row: what it could save with each part of its budget. */
  Result demand(Session session, EventListener events) {
    Pipeline pipeline = open(session, events);
    PlannedWorkload plans =
        pipeline.planByFamily(source.read(session, events), new ExecutedPlans());
    TuningProblem problem =
        pipeline.candidates(plans, budget.resolve(pipeline.server().catalog()::sizeOfTables));
    RejectedIndexes.correctPredictions(IndexBlocklist.stored(session), plans.whatIf());
    Demand demand = new Demand(Bytes.ZERO, List.of(Demand.ofSearch(problem, pipeline.scope())));
    events.plannerCalls(plans.server().planner().allCalls());
    return Result.of("fixed choices", List.of(demand.json()));
  }

  Pipeline open(Session session, EventListener events) {
    if (measure && session.snapshot().isPresent()) {
      throw AmazeException.invalid(
          "a snapshot has no rows to measure with", "Leave out the option measure.");
    }
    if (measure) {
      RollbackTransaction.require(session);
    }
    return Pipeline.open(source.connect(session), options, deadline, events);
  }

  Recommendation advise(Pipeline pipeline) {
    return advise(pipeline, false);
  }

  private Recommendation advise(Pipeline pipeline, boolean byFamily) {
    DatabaseContext server = pipeline.server();
    Bytes bytes = budget.resolve(server.catalog()::sizeOfTables);
    InputWorkload input = source.read(server.session(), pipeline.events());
    PlannedWorkload plans =
        byFamily ? pipeline.planByFamily(input, new ExecutedPlans()) : pipeline.plan(input);
    String limit = "the budget of " + bytes;
    if (measure) {
      return pipeline.measure(plans, bytes, limit);
    }
    TuningProblem problem = pipeline.candidates(plans, bytes);
    RejectedIndexes.correctPredictions(IndexBlocklist.stored(server.session()), plans.whatIf());
    return pipeline.advise(plans, problem, limit);
  }
}
