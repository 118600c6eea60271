package amaze.command;

import amaze.advisor.Budget;
import amaze.advisor.TuningProblem;
import amaze.apply.TrialBuild;
import amaze.catalog.Bytes;
import amaze.db.Session;
import amaze.llm.LlmSettings;
import amaze.pipeline.AdviceOptions;
import amaze.pipeline.AdvisorChoice;
import amaze.pipeline.ModelOptions;
import amaze.pipeline.Pipeline;
import amaze.pipeline.PlannedWorkload;
import amaze.pipeline.Recommendation;
import amaze.pipeline.WorkloadSource;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.text.Arguments;
import amaze.workload.DatabaseContext;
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
  private final TrialBuild.Scope measure;

  Recommend(Arguments arguments, LlmSettings llm) {
    this.arguments = arguments;
    budget = Budget.parse(arguments.text("budget").orElse(null));
    source = new WorkloadSource(arguments);
    Arguments given =
        arguments.options(
            Stream.concat(OPTIONS.stream(), ModelOptions.NAMES.stream()).toList(), "measure");
    options = AdviceOptions.parse(arguments, given, llm);
    deadline = options.start();
    measure =
        switch (given.text("measure").orElse("false")) {
          case "false" -> TrialBuild.Scope.NONE;
          case "true" -> TrialBuild.Scope.RISKY;
          case "all" -> TrialBuild.Scope.ALL;
          default -> throw given.invalid("measure", "Use true, false or \"all\".");
        };
  }

  @Override
  public Result run(Session session, EventListener events) {
    if (measure != TrialBuild.Scope.NONE) {
      TrialBuild.require(session);
    }
    DatabaseContext server = source.connect(session);
    Pipeline pipeline = Pipeline.open(server, options, deadline, events);
    Bytes bytes = budget.resolve(server.catalog()::sizeOfTables);
    PlannedWorkload plans = pipeline.plan(source.read(session, events));
    TuningProblem problem = pipeline.candidates(plans, bytes);
    Recommendation answer = pipeline.advise(plans, problem, measure, "the budget of " + bytes);
    return Result.of(pipeline.store("recommend", arguments, answer, List.of()));
  }
}
