package amaze.command;

import static java.util.stream.Collectors.joining;

import amaze.advisor.TuningProblem;
import amaze.baseline.LlmIdxAdvis;
import amaze.db.Session;
import amaze.drift.Assessment;
import amaze.drift.DriftGenerator;
import amaze.drift.Utility;
import amaze.drift.perturb.Constraint;
import amaze.drift.perturb.ReferenceTree;
import amaze.llm.LlmSettings;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** amaze_assess: it advises as amaze_recommend does, and then lets the workload drift. */
final class Assess implements Command {
  private static final String COLUMNS =
      "drift search saving_pct drifted_saving_pct kept_pct readvised_saving_pct iudr note worst_edit edits run_id";

  private final Arguments arguments;
  private final RecommendRequest request;
  private final List<Constraint> constraints;
  private final int epsilon;
  private final double theta;
  private final int seed;

  Assess(Arguments arguments) {
    this.arguments = arguments;
    String advisor = RecommendRequest.advisor(arguments);
    if (advisor.equals(LlmIdxAdvis.NAME)) {
      throw AmazeException.invalid(
          "an assessment asks no language model, which " + advisor + " needs",
          "Choose amaze, or a heuristic such as extend.");
    }
    request =
        new RecommendRequest(
            arguments, LlmSettings.of(Json.object()), List.of("drift", "epsilon", "theta", "seed"));
    Arguments options = request.options();
    constraints = constraints(options);
    epsilon = options.integer("epsilon", 1, 20).orElse(ReferenceTree.USUAL_EPSILON);
    theta = options.number("theta", 0, 1).orElse(Utility.USUAL_THETA);
    seed = options.integer("seed", 0, Integer.MAX_VALUE).orElse(1);
  }

  @Override
  public Result run(Session session, EventListener events) {
    RunRecorder run = new RunRecorder("assess", arguments);
    RecommendRequest.Posed posed = request.pose(session, events);
    TuningProblem problem = posed.problem();
    RecommendationPipeline.Decision decision = request.decide(run, posed);
    List<ObjectNode> rows = new ArrayList<>();
    if (!decision.indexes().isEmpty()) {
      DriftGenerator drifter = new DriftGenerator(problem, decision.indexes(), epsilon);
      List<Assessment.Finding> findings =
          new Assessment(problem, drifter, theta, request.consultants(posed))
              .run(constraints, seed, problem.deadline());
      findings.forEach(finding -> rows.add(DriftRows.of(finding, theta, session, false)));
      run.addDrift(
          findings.stream().map(each -> DriftRows.of(each, theta, session, true)).toList());
    }
    run.finish(
        posed.loaded(), Optional.of(posed.budget()), decision.steps(), decision.summary(), events);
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
