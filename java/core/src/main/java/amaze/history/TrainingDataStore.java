package amaze.history;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.indicator.MeasuredPlanPair;
import amaze.indicator.ModelFile;
import amaze.indicator.RegressionIndicator;
import amaze.plan.PlanEstimate;
import amaze.plan.PlanFeatures;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.PlannedStatement;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The outcomes that verification has measured, and the model that was fitted to them. */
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

  /** What a run stores of a statement, so that its outcome can be learned from. */
  static ObjectNode planFeatures(PlannedStatement statement, PlanEstimate after) {
    ObjectNode planFeatures = Json.object().put("promised", after.ratio());
    planFeatures.set("before", statement.today().features().json());
    return planFeatures.set("after", after.features().json());
  }

  /** It counts only if all the indexes of the predicted plan were built. */
  public void record(long runId, long queryId, String role, double ratio) {
    database.change(
        Resources.sql(TrainingDataStore.class, "outcome.sql"),
        Double.toString(ratio),
        runId,
        queryId,
        role);
    database.change(
        "DELETE FROM amaze.outcomes WHERE outcome_id <= (SELECT outcome_id FROM amaze.outcomes"
            + " ORDER BY outcome_id DESC OFFSET ?::integer LIMIT 1)",
        MOST_OUTCOMES);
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
