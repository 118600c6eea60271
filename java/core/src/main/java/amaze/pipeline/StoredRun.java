package amaze.pipeline;

import amaze.advisor.FrontierPoint;
import amaze.advisor.Step;
import amaze.catalog.Bytes;
import amaze.db.Session;
import amaze.diagnose.Diagnoser;
import amaze.diagnose.IndexObstacles;
import amaze.history.History;
import amaze.history.RunRecord;
import amaze.index.Index;
import amaze.plan.PlanEstimate;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Arguments;
import amaze.text.Json;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import amaze.workload.Workload;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A run that has ended, with its rows as the caller gets them.
 *
 * @param id none if the history could not take it
 */
public record StoredRun(Optional<Long> id, List<ObjectNode> rows) {
  private static final int DIAGNOSED_STATEMENTS = 10;
  private static final Duration LONGEST_DIAGNOSIS = Duration.ofSeconds(10);

  /** Stores a row of amaze.runs with the run's indexes, statements and steps. */
  static StoredRun of(
      String command,
      Arguments arguments,
      Recommendation answer,
      List<ObjectNode> drift,
      Pipeline pipeline) {
    EventListener events = pipeline.events();
    PlannedWorkload plans = answer.plans();
    Session session = plans.server().session();
    List<Step> steps = answer.advice().steps();
    List<ObjectNode> rows = answer.rows().stream().map(row -> row.json(plans)).toList();
    Map<Index, String> names = new LinkedHashMap<>();
    answer.rows().forEach(row -> names.putIfAbsent(row.planned(), row.name()));
    names.keySet().retainAll(answer.advice().indexes());
    Function<PlannedStatement, PlanEstimate> after =
        answer
            .existing()
            .map(ExistingIndexAdvice::plans)
            .orElse(each -> plans.whatIf().estimate(each, names.keySet()));
    List<ObjectNode> statements = RunRecord.statementRows(session, plans.whatIf(), names, after);
    // For each index, the statement with most time among those that use it.
    Map<String, String> served = new HashMap<>();
    for (ObjectNode row : statements) {
      Json.texts(row.path("indexes_used"))
          .forEach(name -> served.putIfAbsent(name, row.path("query").asText()));
    }
    List<ObjectNode> existing = answer.existing().map(ExistingIndexAdvice::rows).orElse(List.of());
    double saving =
        IndexAdvice.saving(answer.rows())
            + answer.existing().map(ExistingIndexAdvice::saving).orElse(0.0);
    RunSummary summary =
        names.isEmpty()
            ? answer.summary()
            : SavingEvidence.of(plans.whatIf(), after)
                .map(answer.summary()::withEvidence)
                .orElse(answer.summary());
    int plannerCalls = plans.server().planner().allCalls();
    ObjectNode request = (ObjectNode) arguments.json().deepCopy();
    // The history's other tables hold these already.
    request.remove(List.of("queries", "statements", "indexes"));
    ObjectNode run = Json.object().set("arguments", request);
    run.set("drift", drift.isEmpty() ? null : Json.array().addAll(drift));
    Optional<History> history = history(session, events);
    run.set("diagnosis", history.isPresent() ? diagnosis(command, answer, pipeline) : null);
    run.put("command", command)
        .put("started_at", Instant.now().minus(pipeline.deadline().elapsed()).toString())
        .put("role_name", session.caller().role())
        .put("finished_at", Instant.now().toString())
        .put("budget_bytes", answer.budget().map(Bytes::value).orElse(null))
        .put("size_bytes", IndexAdvice.size(answer.rows()).value())
        .put("saving_pct", RunRecord.percent(saving))
        .put("planned_pct", RunRecord.percent(plans.workload().plannedShare()))
        .put("planner_calls", plannerCalls)
        .put("summary", summary.message(plans))
        .set("curve", curve(answer));
    List<ObjectNode> stepRows = steps.stream().map(RunRecord::stepRow).toList();
    RunRecord record = new RunRecord(run, rows, statements, stepRows);
    Optional<Long> id = history.flatMap(its -> keeping(events, () -> store(its, record, existing)));
    for (int i = 0; i < rows.size(); i++) {
      String planned = names.get(answer.rows().get(i).planned());
      rows.get(i).put("serves", served.get(planned));
    }
    List<ObjectNode> shown = new ArrayList<>(rows);
    existing.stream().filter(row -> row.has("ddl")).forEach(shown::add);
    id.ifPresent(number -> shown.forEach(row -> row.put("run_id", number)));

    ModelReport.tellOfPreview(steps, id.isPresent(), events);
    ModelReport.statistics(steps).ifPresent(events::modelUse);
    summary.announce(plans, id, events);
    events.plannerCalls(plannerCalls);
    events.statements(statements);
    return new StoredRun(id, shown);
  }

  /**
   * Where the time goes, for the report. There is none unless amaze itself has searched for indexes
   * to add, and the run is stored.
   */
  private static @Nullable ArrayNode diagnosis(
      String command, Recommendation answer, Pipeline pipeline) {
    Duration left = pipeline.deadline().remaining();
    if (answer.budget().isEmpty()
        || answer.existing().isPresent()
        || pipeline.advisor().isBaseline()
        || left.isNegative()) {
      return null;
    }
    DatabaseContext server = answer.plans().server();
    List<Index> chosen = answer.advice().indexes();
    IndexObstacles obstacles =
        new IndexObstacles(
            "this run",
            answer
                .budget()
                .map(
                    budget ->
                        new Bytes(
                            Math.max(0, budget.minus(IndexAdvice.size(answer.rows())).value()))),
            chosen::contains,
            index -> command.equals("tune") && !server.hazards().unapproved(index).isEmpty());
    Deadline deadline = Deadline.after(Collections.min(List.of(left, LONGEST_DIAGNOSIS)));
    return Json.array()
        .addAll(
            new Diagnoser(server, answer.offer(obstacles), deadline)
                .rows(DIAGNOSED_STATEMENTS, Diagnoser.USUAL_LEAST_SHARE));
  }

  /** What other budgets would save. */
  private static ArrayNode curve(Recommendation answer) {
    Workload workload = answer.plans().workload();
    ArrayNode curve = Json.array();
    for (FrontierPoint point : answer.advice().curve()) {
      if (!point.indexes().isEmpty()) {
        curve
            .addObject()
            .put("bytes", point.reserved().value())
            .put("saving_pct", RunRecord.percent(workload.share(point.milliseconds())))
            .put("checked", point.checked());
      }
    }
    return curve;
  }

  private static Optional<History> history(Session session, EventListener events) {
    if (session.valueFilter().isPresent()) {
      return Optional.empty();
    }
    if (session.isStandby()) {
      events.notice(
          "this server is a standby, so the run is not kept, and it has not seen the primary's writes",
          "To weigh those too and to build the indexes, run amaze on the primary with plan_on.");
      return Optional.empty();
    }
    return keeping(events, () -> History.open(session));
  }

  private static long store(History history, RunRecord record, List<ObjectNode> existing) {
    if (existing.isEmpty()) {
      return history.store(record);
    }
    history.requireBuilds();
    long id = history.store(record);
    history.storeExisting(id, existing);
    return id;
  }

  /** The advice is not lost when it cannot be stored. */
  private static <T> Optional<T> keeping(EventListener events, Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (AmazeException failure) {
      if (!failure.throwIfFatal().is(SqlState.UNDEFINED_OBJECT)) {
        events.warning(failure.reworded(why -> "this run is not kept: " + why));
      }
      return Optional.empty();
    }
  }
}
