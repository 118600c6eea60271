package amaze.report;

import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** What an assessment has found: the saving under each drift, and the edits that hurt most. */
final class DriftFindings {
  private static final int MOST_EDITS = 15;

  private record Culprit(JsonNode finding, JsonNode statement) {}

  private DriftFindings() {}

  static Html section(ReportData data) {
    List<JsonNode> findings = data.run().path("drift").valueStream().toList();
    // The guided search keeps only edits that hurt. Each statement shows once for each constraint.
    List<Culprit> culprits =
        findings.stream()
            .filter(finding -> finding.path("search").asText().equals("guided"))
            .flatMap(
                finding ->
                    finding
                        .path("edits")
                        .valueStream()
                        .limit(MOST_EDITS / 3)
                        .map(each -> new Culprit(finding, each)))
            .sorted(
                Comparator.comparingDouble(
                    culprit -> -culprit.statement().path("lost_pct").asDouble()))
            .toList();
    return Html.of(
            "<section id=\"drift\"><h2>Under drift</h2>\n<p class=\"quiet\">The statements that these indexes serve were changed a little,"
                + " and planned again. Random is the middle one of five draws, and guided the worst for these indexes that a search has found."
                + " IUDR is the share of the saving that is lost even with new advice.</p>\n{}{}</section>\n",
            ValueFormatter.table(
                List.of(
                    "Drift",
                    "Search",
                    "#These indexes save",
                    "#Kept",
                    "#New advice saves",
                    "#IUDR",
                    "Note"),
                findings,
                row ->
                    List.of(
                        row.path("drift"),
                        row.path("search"),
                        ValueFormatter.percent(row.path("drifted_saving_pct")),
                        ValueFormatter.percent(row.path("kept_pct")),
                        ValueFormatter.percent(row.path("readvised_saving_pct")),
                        ValueFormatter.ratio(row.path("iudr")),
                        row.path("note"))),
            Html.of(
                    "<h3>The edits that hurt most</h3>\n{}",
                    ValueFormatter.table(
                        List.of("#Points lost", "Drift", "Edits"), culprits, DriftFindings::cells))
                .onlyIf(!culprits.isEmpty()))
        .onlyIf(!findings.isEmpty());
  }

  private static List<Object> cells(Culprit culprit) {
    JsonNode statement = culprit.statement();
    return List.of(
        String.format(Locale.ROOT, "%.1f", statement.path("lost_pct").asDouble()),
        culprit.finding().path("drift"),
        Html.of(
            "{}<details><summary>{}</summary><code>{}</code></details>",
            Html.each(statement.path("changes").valueStream().toList(), DriftFindings::change),
            Phrases.line(statement.path("query").asText(), 70),
            statement.path("query")));
  }

  private static Html change(JsonNode change) {
    return Html.of(
        "{}{}<span class=\"quiet\">({})</span><br>",
        change.hasNonNull("before")
            ? Html.of("<code>{}</code> becomes ", change.path("before"))
            : Html.of("It gains ").onlyIf(change.hasNonNull("after")),
        Html.of("<code>{}</code> ", change.path("after")).onlyIf(change.hasNonNull("after")),
        change.path("kind"));
  }
}
