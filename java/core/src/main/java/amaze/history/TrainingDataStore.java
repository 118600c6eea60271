package amaze.history;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.history.statements.StatementHistory;
import amaze.indicator.MeasuredPlanPair;
import amaze.indicator.ModelFile;
import amaze.indicator.RatioDistribution;
import amaze.indicator.RegressionIndicator;
import amaze.plan.PlanEstimate;
import amaze.plan.PlanFeatures;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The outcomes that trials and verification have measured, and the model that was fitted to them.
 */
public final class TrainingDataStore {
  private static final int MOST_OUTCOMES = 5000;

  /** A model's file, and the last outcome that it has seen. */
  public record Stored(String base64, long lastOutcome) {
    public RegressionIndicator read() {
      return ModelFile.read(Base64.getMimeDecoder().decode(base64));
    }
  }

  private final Database database;

  /** For a history that {@link History#open} accepts. */
  public TrainingDataStore(Session session) {
    this.database = session.database();
  }

  /**
   * What a run stores of a statement, so that its outcome can be learned from.
   *
   * @param classes those of its calls. The changed one that is left with most time stands for all
   */
  static ObjectNode planFeatures(
      List<PlannedStatement> classes,
      Function<PlannedStatement, PlanEstimate> plan,
      WhatIf whatIf) {
    List<PlannedStatement> changed =
        classes.stream().filter(each -> !plan.apply(each).used().isEmpty()).toList();
    PlannedStatement statement =
        Collections.max(
            changed, Comparator.comparingDouble(each -> each.milliseconds(plan.apply(each))));
    PlanEstimate after = plan.apply(statement);
    ObjectNode planFeatures = Json.object().put("promised", after.ratio());
    changed.stream()
        .flatMap(each -> whatIf.indicatorScore(each, plan.apply(each)).stream())
        .mapToDouble(RatioDistribution::slower)
        .max()
        .ifPresent(risk -> planFeatures.put("risk", risk));
    planFeatures.set("before", statement.today().features().json());
    return planFeatures.set("after", after.features().json());
  }

  /** The chance of a regression in a row of amaze.run_statements, if it was scored. */
  public static Optional<Double> risk(JsonNode row) {
    return Optional.of(row.at("/sketches/risk")).filter(JsonNode::isNumber).map(JsonNode::asDouble);
  }

  /**
   * It counts only if all the indexes of the predicted plan were built, and for a trial only if all
   * were part of it.
   *
   * @param key the statement's in {@link StatementHistory}
   * @param tried the build_id of each index of a trial, or none for verification
   */
  public void record(long runId, String key, double ratio, List<Long> tried) {
    database.change(
        Resources.sql(TrainingDataStore.class, "outcome.sql"),
        Double.toString(ratio),
        tried.toString(),
        runId,
        StatementHistory.queryIdIn(key),
        StatementHistory.roleIn(key));
    database.change(
        "DELETE FROM amaze.outcomes WHERE outcome_id <= (SELECT outcome_id FROM amaze.outcomes"
            + " ORDER BY outcome_id DESC OFFSET ?::integer LIMIT 1)",
        MOST_OUTCOMES);
  }

  /** Whether a role may train, and there are outcomes since its last whole tuning run. */
  public boolean isTrainingDue(String role, Instant runBegan) {
    String sql = Resources.sql(TrainingDataStore.class, "training-due.sql");
    return database.row(sql, role, runBegan.toString()).isTrue("due");
  }

  /** By their ids. */
  public NavigableMap<Long, MeasuredPlanPair> outcomes() {
    NavigableMap<Long, MeasuredPlanPair> outcomes = new TreeMap<>();
    for (Row row :
        database.query("SELECT outcome_id, queryid, sketches, ratio FROM amaze.outcomes")) {
      JsonNode planFeatures = row.json("sketches");
      Optional<PlanFeatures> before = PlanFeatures.read(planFeatures.path("before"));
      Optional<PlanFeatures> after = PlanFeatures.read(planFeatures.path("after"));
      if (before.isPresent() && after.isPresent()) {
        outcomes.put(
            row.integer("outcome_id"),
            new MeasuredPlanPair(
                row.text("queryid"),
                before.get(),
                after.get(),
                PlanFeatures.figure(planFeatures.path("promised").asDouble()),
                row.number("ratio")));
      }
    }
    return outcomes;
  }

  public Optional<Stored> model() {
    return database
        .query(
            "SELECT encode(substr(model, 1, ?::integer), 'base64') AS model, last_outcome_id FROM amaze.model",
            ModelFile.LARGEST)
        .stream()
        .findFirst()
        .map(row -> new Stored(row.text("model"), row.integer("last_outcome_id")));
  }

  public void keep(RegressionIndicator model, long lastOutcome) {
    database.change(
        "INSERT INTO amaze.model VALUES (true, now(), ?::bigint, decode(?::text, 'base64'))"
            + " ON CONFLICT (only_row) DO UPDATE SET (trained_at, last_outcome_id, model)"
            + " = (excluded.trained_at, excluded.last_outcome_id, excluded.model)",
        lastOutcome,
        Base64.getEncoder().encodeToString(ModelFile.write(model)));
  }
}
