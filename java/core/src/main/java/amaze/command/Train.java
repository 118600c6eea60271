package amaze.command;

import amaze.db.Session;
import amaze.history.History;
import amaze.history.Learning;
import amaze.host.Events;
import amaze.regression.Adaptation;
import amaze.regression.Indicator;
import amaze.regression.ModelFile;
import amaze.regression.Outcome;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;

/** amaze_train: adapts the regression indicator to what verification has measured here. */
final class Train implements Command {
  private static final String COLUMNS = "outcomes held_out loss_before loss_after kept";

  Train(Arguments arguments) {
    arguments.options();
  }

  @Override
  public Result run(Session session, Events events) {
    History.open(session).requireBuilds();
    Learning learning = new Learning(session);
    NavigableMap<Long, Outcome> outcomes = learning.outcomes();
    Optional<Learning.Stored> stored = learning.model();
    Optional<Indicator> own = stored.flatMap(model -> IndicatorSource.usable(model, events));
    long last = own.isPresent() ? stored.orElseThrow().lastOutcome() : 0;
    List<Outcome> fresh = List.copyOf(outcomes.tailMap(last, false).values());
    ObjectNode row =
        Json.object().put("outcomes", outcomes.size()).put("held_out", 0).put("kept", false);
    if (Adaptation.statements(fresh) < Adaptation.FEWEST_STATEMENTS) {
      events.notice(
          ("the model stays as it is, because a test needs new outcomes of "
                  + Adaptation.FEWEST_STATEMENTS)
              + (" statements, and has those of " + Adaptation.statements(fresh)),
          "amaze_verify() and amaze_tune() record one for each statement that reads a new index of amaze's.");
      return Result.of(COLUMNS, List.of(row));
    }
    events.progress("training", 0, 0);
    Indicator shipped = ModelFile.shipped();
    Adaptation adaptation =
        Adaptation.of(
            shipped,
            own.orElse(shipped),
            List.copyOf(outcomes.headMap(last, true).values()),
            fresh);
    adaptation.better().ifPresent(model -> learning.keep(model, outcomes.lastKey()));
    events.notice(
        adaptation.better().isPresent()
            ? "the new model foresees the held-out outcomes better, and serves from now on"
            : "the model stays as it is, because the new one is not clearly better on the held-out outcomes",
        null);
    row.put("held_out", adaptation.tested())
        .put("loss_before", rounded(adaptation.before()))
        .put("loss_after", rounded(adaptation.after()))
        .put("kept", adaptation.better().isPresent());
    return Result.of(COLUMNS, List.of(row));
  }

  private static BigDecimal rounded(double loss) {
    return BigDecimal.valueOf(loss).setScale(3, RoundingMode.HALF_UP);
  }
}
