package amaze.command;

import static java.util.stream.Collectors.joining;

import amaze.advisor.Budget;
import amaze.advisor.TuningProblem;
import amaze.apply.TrialBuild;
import amaze.baseline.LlmIdxAdvis;
import amaze.catalog.Bytes;
import amaze.db.Session;
import amaze.drift.Assessment;
import amaze.drift.DriftGenerator;
import amaze.drift.Utility;
import amaze.drift.perturb.Constraint;
import amaze.drift.perturb.ReferenceTree;
import amaze.pipeline.AdviceOptions;
import amaze.pipeline.AdvisorChoice;
import amaze.pipeline.ModelOptions;
import amaze.pipeline.Pipeline;
import amaze.pipeline.PlannedWorkload;
import amaze.pipeline.Recommendation;
import amaze.pipeline.StoredRun;
import amaze.pipeline.WorkloadSource;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.text.Arguments;
import amaze.text.Phrases;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;

/** amaze_assess: it advises as amaze_recommend does, and then lets the workload drift. */
final class Assess implements Command {
  private static final String COLUMNS =
      "drift search saving_pct drifted_saving_pct kept_pct readvised_saving_pct iudr note worst_edit edits run_id";

  private final Arguments arguments;
  private final Budget budget;
  private final WorkloadSource source;
  private final AdviceOptions advice;
  private final Deadline deadline;
  private final List<Constraint> constraints;
  private final int epsilon;
  private final double theta;
  private final int seed;

  Assess(Arguments arguments) {
    this.arguments = arguments;
    String advisor = AdvisorChoice.name(arguments);
    if (advisor.equals(LlmIdxAdvis.NAME)) {
      throw AmazeException.invalid(
          "an assessment asks no language model, which " + advisor + " needs",
          "Choose amaze, or a heuristic such as extend.");
    }
    budget = Budget.parse(arguments.text("budget").orElse(null));
    source = new WorkloadSource(arguments);
    Arguments options = arguments.options(Recommend.OPTIONS, "drift", "epsilon", "theta", "seed");
    advice = AdviceOptions.parse(arguments, options, ModelOptions.NO_MODEL);
    deadline = advice.start();
    constraints = constraints(options);
    epsilon = options.integer("epsilon", 1, 20).orElse(ReferenceTree.USUAL_EPSILON);
    theta = options.number("theta", 0, 1).orElse(Utility.USUAL_THETA);
    seed = options.integer("seed", 0, Integer.MAX_VALUE).orElse(1);
  }

  @Override
  public Result run(Session session, EventListener events) {
    DatabaseContext server = source.connect(session);
    Pipeline pipeline = Pipeline.open(server, advice, deadline, events);
    Bytes bytes = budget.resolve(server.catalog()::sizeOfTables);
    PlannedWorkload plans = pipeline.plan(source.read(session, events));
    TuningProblem problem = pipeline.candidates(plans, bytes);
    Recommendation answer =
        pipeline.advise(plans, problem, TrialBuild.Scope.NONE, "the budget of " + bytes);

    List<ObjectNode> rows = new ArrayList<>();
    List<ObjectNode> stored = new ArrayList<>();
    if (!answer.rows().isEmpty()) {
      DriftGenerator generator = new DriftGenerator(problem, answer.advice().indexes(), epsilon);
      Assessment assessment =
          new Assessment(problem, generator, theta, pipeline.readvisors(problem));
      for (Assessment.Finding finding : assessment.run(constraints, seed, deadline)) {
        rows.add(DriftRows.of(finding, theta, session, false));
        stored.add(DriftRows.of(finding, theta, session, true));
      }
    }
    StoredRun run = pipeline.store("assess", arguments, answer, stored);
    run.id().ifPresent(id -> rows.forEach(row -> row.put("run_id", id)));
    DriftRows.conclude(rows, run.id(), events);
    return Result.of(COLUMNS, rows);
  }

  private static List<Constraint> constraints(Arguments options) {
    List<Constraint> all = List.of(Constraint.values());
    String hint =
        "Use one or more of "
            + all.stream().map(each -> '"' + each.label() + '"').collect(joining(", "))
            + ".";
    List<Constraint> chosen = new ArrayList<>();
    for (String name :
        options.texts("drift").orElse(all.stream().map(Constraint::label).toList())) {
      chosen.add(
          all.stream()
              .filter(each -> each.label().equalsIgnoreCase(name.strip().replaceAll("[_-]", " ")))
              .findFirst()
              .orElseThrow(
                  () -> AmazeException.invalid("unknown drift " + Phrases.quoted(name), hint)));
    }
    if (chosen.isEmpty()) {
      throw AmazeException.invalid("the option drift is an empty list", hint);
    }
    return chosen.stream().distinct().sorted().toList();
  }
}
