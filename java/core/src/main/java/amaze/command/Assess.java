package amaze.command;

import amaze.advisor.TuningProblem;
import amaze.baseline.LlmIdxAdvis;
import amaze.db.Session;
import amaze.drift.Assessment;
import amaze.drift.DriftGenerator;
import amaze.drift.Utility;
import amaze.drift.perturb.Constraint;
import amaze.drift.perturb.ReferenceTree;
import amaze.pipeline.AdvisorChoice;
import amaze.pipeline.ModelOptions;
import amaze.pipeline.Pipeline;
import amaze.pipeline.PlannedWorkload;
import amaze.pipeline.Recommendation;
import amaze.pipeline.StoredRun;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.text.Arguments;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** amaze_assess: it advises as amaze_recommend does, and then lets the workload drift. */
final class Assess implements Command {
  private static final String COLUMNS =
      "drift search saving_pct drifted_saving_pct kept_pct readvised_saving_pct iudr note worst_edit edits run_id";

  private final Arguments arguments;
  private final Recommend recommend;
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

    Arguments options = arguments.options(Recommend.OPTIONS, "drift", "epsilon", "theta", "seed");
    recommend = new Recommend(arguments, options, ModelOptions.NO_MODEL);
    constraints = constraints(options);
    epsilon = options.integer("epsilon", 1, 20).orElse(ReferenceTree.USUAL_EPSILON);
    theta = options.number("theta", 0, 1).orElse(Utility.USUAL_THETA);
    seed = options.integer("seed", 0, Integer.MAX_VALUE).orElse(1);
  }

  @Override
  public Result run(Session session, EventListener events) {
    Pipeline pipeline = recommend.open(session, events);
    Recommendation answer = recommend.advise(pipeline);

    List<ObjectNode> rows = new ArrayList<>();
    List<ObjectNode> stored = new ArrayList<>();
    if (!answer.rows().isEmpty()) {
      PlannedWorkload plans = answer.plans();
      TuningProblem problem =
          pipeline.problem(plans.whatIf(), plans.sizes(), answer.budget().orElseThrow());
      DriftGenerator generator = new DriftGenerator(problem, answer.advice().indexes(), epsilon);
      Assessment assessment =
          new Assessment(problem, generator, theta, pipeline.readvisors(problem));
      for (Assessment.Finding finding : assessment.run(constraints, seed)) {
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
    Map<String, Constraint> all = new LinkedHashMap<>();
    Stream.of(Constraint.values()).forEach(each -> all.put(each.label(), each));
    String hint = "Use one or more of \"" + String.join("\", \"", all.keySet()) + "\".";
    Set<Constraint> chosen = new TreeSet<>();
    for (String name : options.texts("drift").orElse(List.copyOf(all.keySet()))) {
      Constraint constraint =
          all.get(name.strip().replaceAll("[_-]", " ").toLowerCase(Locale.ROOT));
      if (constraint == null) {
        throw AmazeException.invalid("unknown drift " + Phrases.quoted(name), hint);
      }
      chosen.add(constraint);
    }
    if (chosen.isEmpty()) {
      throw AmazeException.invalid("the option drift is an empty list", hint);
    }
    return List.copyOf(chosen);
  }
}
