package amaze.command;

import amaze.apply.DdlJob;
import amaze.db.Prerequisite;
import amaze.db.Session;
import amaze.history.History;
import amaze.history.TrainingDataStore;
import amaze.indicator.FineTuner;
import amaze.indicator.MeasuredPlanPair;
import amaze.indicator.ModelFile;
import amaze.indicator.RegressionIndicator;
import amaze.pipeline.IndicatorSource;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.text.Arguments;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;

/**
 * amaze_train: adapts the regression indicator to what trials and verification have measured here.
 */
final class Train implements Command {
  private static final String COLUMNS = "outcomes held_out loss_before loss_after kept";

  Train(Arguments arguments) {
    arguments.options();
  }

  /**
   * A failure here is not the tuning run's. A model that cannot be read, such as one of a later
   * amaze, is left to the DBA.
   */
  static void afterTuning(DdlJob job) {
    Session session = job.session();
    EventListener events = job.events();
    try {
      if (new TrainingDataStore(session).isTrainingDue(session.caller().role(), job.began())
          && IndicatorSource.check(session).stream().allMatch(Prerequisite::ok)) {
        ObjectNode row = train(session, events.withoutNotices());
        if (row.path("kept").asBoolean()) {
          events.notice(
              "the regression indicator has learned from %s outcomes of this database"
                  .formatted(row.path("outcomes")),
              "The option train turns that off, and DELETE FROM amaze.model undoes it.");
        }
      }
    } catch (AmazeException failure) {
      String why = failure.throwIfFatal().withoutValues();
      events.warning("the regression indicator was not trained: " + why, "Call amaze_train().");
    }
  }

  @Override
  public Result run(Session session, EventListener events) {
    History.open(session).requireBuilds();
    return Result.of(COLUMNS, List.of(train(session, events)));
  }

  private static ObjectNode train(Session session, EventListener events) {
    TrainingDataStore trainingData = new TrainingDataStore(session);
    NavigableMap<Long, MeasuredPlanPair> outcomes = trainingData.outcomes();
    Optional<TrainingDataStore.Stored> stored = trainingData.model();
    Optional<RegressionIndicator> own =
        stored.flatMap(model -> IndicatorSource.usable(model, events));
    long last = own.isPresent() ? stored.orElseThrow().lastOutcome() : 0;
    List<MeasuredPlanPair> fresh = List.copyOf(outcomes.tailMap(last, false).values());
    ObjectNode row =
        Json.object().put("outcomes", outcomes.size()).put("held_out", 0).put("kept", false);
    if (FineTuner.statements(fresh) < FineTuner.FEWEST_STATEMENTS) {
      events.notice(
          "the model stays as it is, because a test needs new outcomes of %s statements, and has those of %s"
              .formatted(FineTuner.FEWEST_STATEMENTS, FineTuner.statements(fresh)),
          "Trials and verification record one for each statement that reads a new index of amaze's.");
      return row;
    }
    events.progress("training", 0, 0);
    RegressionIndicator shipped = ModelFile.shipped();
    List<MeasuredPlanPair> known = List.copyOf(outcomes.headMap(last, true).values());
    FineTuner adaptation = FineTuner.of(shipped, own.orElse(shipped), known, fresh);
    adaptation.better().ifPresent(model -> trainingData.keep(model, outcomes.lastKey()));
    events.notice(
        adaptation.better().isPresent()
            ? "the new model predicts the held-out outcomes better, and is used from now on"
            : "the model stays as it is, because the new one is not clearly better on the held-out outcomes",
        null);
    row.put("held_out", adaptation.tested())
        .put("loss_before", rounded(adaptation.before()))
        .put("loss_after", rounded(adaptation.after()))
        .put("kept", adaptation.better().isPresent());
    return row;
  }

  private static BigDecimal rounded(double loss) {
    return BigDecimal.valueOf(loss).setScale(3, RoundingMode.HALF_UP);
  }
}
