package amaze.command;

import static java.util.stream.Collectors.joining;

import amaze.db.Session;
import amaze.drift.Assessment;
import amaze.drift.Drifted;
import amaze.drift.Utility;
import amaze.history.RunRecord;
import amaze.host.Events;
import amaze.perturb.Edit;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The findings of an assessment as rows, which the history keeps too, and their last word. */
final class DriftRows {
  private static final int MOST_STATEMENTS = 10;
  private static final int LONGEST_EDIT = 300;
  private static final int LONGEST_STATEMENT = 3_000;

  /** The share of workload time from which a statement's drift is worth a mention. */
  private static final double NOTABLE = 0.0005;

  private DriftRows() {}

  static ObjectNode of(Assessment.Finding finding, double theta, Session session) {
    double today = finding.today().share();
    ObjectNode row =
        Json.object()
            .put("drift", finding.constraint().label())
            .put("search", finding.guided() ? "guided" : "random")
            .put("saving_pct", RunRecord.percent(today))
            .put("note", finding.gap().map(gap -> explain(gap, theta)).orElse(null));
    // Where nothing was tried, all would seem to be kept.
    if (finding.gap().equals(Optional.of(Assessment.Gap.NO_ROOM))
        || (finding.readvised().isEmpty() && finding.statements().isEmpty())) {
      return row;
    }
    row.put("drifted_saving_pct", RunRecord.percent(finding.kept().share()))
        .put("kept_pct", today > 0 ? RunRecord.percent(finding.kept().share() / today) : null)
        .put(
            "readvised_saving_pct",
            finding.readvised().map(Utility::share).map(RunRecord::percent).orElse(null))
        .put(
            "iudr",
            finding
                .iudr()
                .map(iudr -> BigDecimal.valueOf(iudr).setScale(2, RoundingMode.HALF_UP))
                .orElse(null));
    ArrayNode edits = Json.array();
    finding.statements().stream()
        .filter(entry -> entry.getValue() >= NOTABLE)
        .limit(MOST_STATEMENTS)
        .forEach(entry -> edits.add(statement(entry.getKey(), entry.getValue(), session)));
    if (!edits.isEmpty()) {
      row.set("edits", edits);
      row.put(
          "worst_edit",
          edits.get(0).path("changes").valueStream().map(DriftRows::phrase).collect(joining("; "))
              + (", in " + Phrases.quoted(edits.get(0).path("query").asText())));
    }
    return row;
  }

  static void conclude(List<ObjectNode> rows, Optional<Long> runId, Events events) {
    if (rows.isEmpty()) {
      events.notice("with no index advised, there is no saving to lose to drift", null);
      return;
    }
    List<String> parts = new ArrayList<>();
    for (String search : List.of("random", "guided")) {
      rows.stream()
          .filter(row -> row.path("search").asText().equals(search) && row.hasNonNull("kept_pct"))
          .mapToDouble(row -> row.path("kept_pct").asDouble() / 100)
          .min()
          .ifPresent(
              kept ->
                  parts.add(
                      (search.equals("random")
                              ? "Under the harshest kind of random drift they "
                              : "Under the worst that a search has found they ")
                          + (kept < 0
                              ? "slow the workload down."
                              : "keep " + Phrases.percent(kept) + " of their saving.")));
    }
    if (!parts.isEmpty()) {
      events.notice(
          "these indexes were tried on drifted statements. " + String.join(" ", parts),
          runId
              .map(
                  id -> "amaze_report(" + id + ") shows the indexes, and the edits that hurt most.")
              .orElse(null));
    }
  }

  private static ObjectNode statement(Drifted drifted, double harm, Session session) {
    // Its values were drawn with the rights of the statement's role.
    boolean visible =
        session.hasRightsOf(session.caller().role(), drifted.original().actor().role());
    ObjectNode json =
        Json.object()
            .put("query", Phrases.line(drifted.original().statement().text(), LONGEST_STATEMENT))
            .put("lost_pct", RunRecord.percent(harm));
    ArrayNode changes = json.putArray("changes");
    for (Edit edit : drifted.edits()) {
      changes
          .addObject()
          .put("kind", edit.kind().label())
          .put(
              "before",
              visible && !edit.before().isEmpty()
                  ? Phrases.line(edit.before(), LONGEST_EDIT)
                  : null)
          .put("after", visible ? Phrases.line(edit.after(), LONGEST_EDIT) : null);
    }
    return json;
  }

  private static String phrase(JsonNode change) {
    if (!change.hasNonNull("after")) {
      return change.path("kind").asText();
    }
    return (change.hasNonNull("before")
            ? change.path("before").asText() + " becomes "
            : "it gains ")
        + change.path("after").asText();
  }

  private static String explain(Assessment.Gap gap, double theta) {
    return switch (gap) {
      case NO_ROOM -> "Nothing that may change was found in the statements that the advice serves.";
      case LITTLE_UTILITY ->
          "There is no IUDR for advice that saves " + Phrases.percent(theta) + " (theta) or less.";
      case NON_SARGABLE ->
          "There is no IUDR, since no advice saves "
              + Phrases.percent(theta)
              + " (theta) after this drift.";
      case OUT_OF_TIME -> "The time limit has cut this short. Raise time_limit.";
    };
  }
}
