package amaze.command;

import static java.util.stream.Collectors.joining;

import amaze.db.Session;
import amaze.drift.Assessment;
import amaze.drift.DriftedStatementCost;
import amaze.drift.perturb.Edit;
import amaze.history.RunRecord;
import amaze.spi.EventListener;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.workload.StatementText;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The findings of an assessment as rows, which the history keeps too, and their closing notice. */
final class DriftRows {
  private static final int MOST_STATEMENTS = 10;
  private static final int LONGEST_EDIT = 300;
  private static final int LONGEST_STATEMENT = 3_000;

  /** The share of workload time from which a statement's drift is worth a mention. */
  private static final double NOTABLE = 0.0005;

  private static final Pattern CAST = Pattern.compile("CAST\\(('(?:[^']++|'')*+') AS [^()]*\\)");

  private DriftRows() {}

  /** A row that is to be stored has no values in the edits of recorded statements. */
  static ObjectNode of(Assessment.Finding finding, double theta, Session session, boolean stored) {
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
    double kept = finding.kept().share();
    row.put("drifted_saving_pct", RunRecord.percent(kept))
        .put("kept_pct", today > 0 ? RunRecord.percent(kept / today) : null);
    Optional<BigDecimal> readvised = finding.readvised().map(its -> RunRecord.percent(its.share()));
    Optional<BigDecimal> iudr = finding.iudr().map(RunRecord::rounded);
    row.put("readvised_saving_pct", readvised.orElse(null)).put("iudr", iudr.orElse(null));
    if (iudr.isPresent() && readvised.orElseThrow().doubleValue() < 100 * kept - 0.5) {
      row.put("note", "Today's indexes do better here than the new advice.");
    }
    ArrayNode edits = Json.array();
    finding.statements().stream()
        .filter(entry -> entry.getValue() >= NOTABLE)
        .limit(MOST_STATEMENTS)
        .forEach(entry -> edits.add(statement(entry.getKey(), entry.getValue(), session, stored)));
    if (!edits.isEmpty()) {
      row.set("edits", edits);
      String changes = phrase(edits.get(0).path("changes").valueStream().toList());
      row.put(
          "worst_edit", changes + ", in " + Phrases.quoted(edits.get(0).path("query").asText()));
    }
    return row;
  }

  static void conclude(List<ObjectNode> rows, Optional<Long> runId, EventListener events) {
    if (rows.isEmpty()) {
      events.notice("nothing was assessed, because no index is advised", null);
      return;
    }
    List<String> parts = new ArrayList<>();
    for (String search : List.of("random", "guided")) {
      String under = search.equals("random") ? "random drift" : "the worst drift that was found";
      List<ObjectNode> its =
          rows.stream().filter(row -> row.path("search").asText().equals(search)).toList();
      String ofFresh =
          leastKept(its, "readvised_saving_pct")
              .map(kept -> ", and " + Phrases.percent(kept) + " of what new advice would save")
              .orElse("");
      leastKept(its, "saving_pct")
          .map(
              kept ->
                  kept < 0
                      ? "can slow the workload down"
                      : "keep at least " + Phrases.percent(kept) + " of their saving" + ofFresh)
          .ifPresent(effect -> parts.add("Under " + under + " they " + effect + "."));
    }
    if (!parts.isEmpty()) {
      String hint = "amaze_report(%s) shows the indexes, and the edits that hurt most.";
      events.notice(
          "these indexes were tried on drifted statements. " + String.join(" ", parts),
          runId.map(hint::formatted).orElse(null));
    }
  }

  /** What today's indexes save after drift, as a share of the saving in this column. */
  private static Optional<Double> leastKept(List<ObjectNode> rows, String column) {
    return rows.stream()
        .filter(row -> row.hasNonNull("kept_pct") && row.path(column).asDouble() > 0)
        .map(row -> row.path("drifted_saving_pct").asDouble() / row.path(column).asDouble())
        .min(Double::compare);
  }

  private static ObjectNode statement(
      DriftedStatementCost drifted, double harm, Session session, boolean stored) {
    // Its values were drawn with the rights of the statement's role.
    boolean visible = session.actsFor(drifted.original().actor().role());
    ObjectNode json =
        Json.object()
            .put("query", Phrases.line(drifted.original().statement().text(), LONGEST_STATEMENT))
            .put("lost_pct", RunRecord.percent(harm));
    boolean erased = stored && !StatementText.isGiven(drifted.original().statement());
    UnaryOperator<String> shown = sql -> erased ? withoutValues(readable(sql)) : readable(sql);
    ArrayNode changes = json.putArray("changes");
    for (Edit edit : drifted.edits()) {
      changes
          .addObject()
          .put("kind", edit.kind().label())
          .put("before", visible && !edit.before().isEmpty() ? shown.apply(edit.before()) : null)
          .put("after", visible ? shown.apply(edit.after()) : null);
    }
    return json;
  }

  /** A changed conjunction shows the changes of its two sides already. */
  private static String phrase(List<JsonNode> changes) {
    if (!changes.get(0).hasNonNull("after")) {
      return changes.stream()
          .map(change -> change.path("kind").asText())
          .distinct()
          .collect(joining(", ", "edits that only the statement's role may read (", ")"));
    }
    List<String> all = changes.stream().map(change -> change.path("after").asText()).toList();
    List<String> phrases = new ArrayList<>();
    for (JsonNode change : changes) {
      String after = change.path("after").asText();
      if (all.stream().noneMatch(other -> isPartOf(after, other))) {
        String before = change.path("before").textValue();
        phrases.add(before == null ? "it gains " + after : before + " becomes " + after);
      }
    }
    return String.join("; ", phrases);
  }

  private static boolean isPartOf(String filter, String pair) {
    return pair.startsWith(filter + " OR ") || pair.endsWith(" OR " + filter);
  }

  private static String withoutValues(String sql) {
    return Tokens.of(sql)
        .text(
            token -> token.isLiteral() || token.kind() == Token.Kind.UNCLOSED ? "?" : token.text());
  }

  /** Without the casts that amaze puts around the values that it draws. */
  private static String readable(String sql) {
    String shorter = CAST.matcher(sql).replaceAll("$1");
    return shorter.equals(sql) ? Phrases.line(sql, LONGEST_EDIT) : readable(shorter);
  }

  private static String explain(Assessment.Gap gap, double theta) {
    return switch (gap) {
      case NO_ROOM ->
          "Nothing that may change was found in the statements that the advice serves. Join conditions stay as they are.";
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
