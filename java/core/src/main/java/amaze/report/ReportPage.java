package amaze.report;

import amaze.text.Phrases;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;

/** One run and the nights, as a page that runs no script and asks for nothing else. */
public final class ReportPage {
  private static final int MOST_SKIPPED = 50;
  private static final int MOST_STEPS = 300;

  private ReportPage() {}

  public static String of(ReportData data) {
    ObjectNode run = data.run();
    String title = data.database() + ", run " + run.path("run_id").asText();
    return Html.of(
            Resources.text(ReportPage.class, "page.html"),
            title,
            Html.of(Resources.text(ReportPage.class, "page.css")),
            title,
            "amaze_"
                + run.path("command").asText()
                + " by "
                + run.path("role_name").asText()
                + ", "
                + ValueFormatter.moment(run.path("finished_at")),
            ValueFormatter.percent(run.path("saving_pct")),
            data.indexes().size(),
            data.indexes().size() == 1 ? "index" : "indexes",
            ValueFormatter.size(run.path("size_bytes")),
            run.hasNonNull("budget_bytes")
                ? "in a " + data.limit() + " of " + ValueFormatter.size(run.path("budget_bytes"))
                : "in all",
            ValueFormatter.percent(run.path("planned_pct")),
            run.path("summary"),
            Html.of(
                "{}{}{}{}{}{}",
                DriftFindings.section(data),
                new SavingCurveChart(data).section(),
                IndexCards.section(data),
                TuningHistorySection.section(data),
                steps(data.steps()),
                skipped(data)))
        .toString();
  }

  private static Html steps(List<ObjectNode> steps) {
    Html table =
        ValueFormatter.table(
            List.of("#Step", "Agent", "Mind", "Action"),
            ValueFormatter.first(MOST_STEPS, steps),
            step ->
                List.of(
                    step.path("step"),
                    step.path("agent"),
                    step.hasNonNull("model") ? step.path("model") : step.path("mind"),
                    Html.of(
                        "{}{}",
                        step.path("action"),
                        Html.of(
                                "<br><span class=\"quiet\">Not taken: {}</span>",
                                step.path("correction"))
                            .onlyIf(step.hasNonNull("correction")))));
    return Html.of(
            "<section id=\"steps\"><h2>How the agents chose</h2>\n<details><summary>{}</summary>{}{}</details></section>\n",
            Phrases.count(steps.size(), "action", "actions"),
            table,
            ValueFormatter.rest(steps.size(), MOST_STEPS, "amaze_steps()"))
        .onlyIf(!steps.isEmpty());
  }

  private static Html skipped(ReportData data) {
    List<ObjectNode> statements =
        data.statements().stream().filter(row -> row.hasNonNull("skipped_because")).toList();
    List<ObjectNode> indexes =
        data.journal().stream()
            .filter(
                entry ->
                    entry.path("run_id").asLong() == data.run().path("run_id").asLong()
                        && Set.of("skipped", "put off", "failed", "too large")
                            .contains(entry.path("action").asText()))
            .toList();
    return Html.of(
        "<section id=\"skipped\"><h2>Skipped</h2>\n{}{}{}{}</section>\n",
        Html.of("<p>Nothing was skipped.</p>").onlyIf(statements.isEmpty() && indexes.isEmpty()),
        ValueFormatter.table(
                List.of("Index", "Why it was not built"),
                indexes,
                entry ->
                    List.of(
                        Html.of("<code>{}</code>", entry.path("index_name")), entry.path("detail")))
            .onlyIf(!indexes.isEmpty()),
        Html.of(
                "<details{}><summary>{} without advice</summary>{}</details>",
                statements.stream().anyMatch(row -> row.hasNonNull("time_pct")) ? " open" : "",
                Phrases.statements(statements.size()),
                ValueFormatter.table(
                    List.of("Statement", "#Time", "Why"),
                    ValueFormatter.first(MOST_SKIPPED, statements),
                    row ->
                        List.of(
                            Html.of(
                                "<code>{}</code>", Phrases.line(row.path("query").asText(), 300)),
                            ValueFormatter.percent(row.path("time_pct")),
                            row.path("skipped_because"))))
            .onlyIf(!statements.isEmpty()),
        ValueFormatter.rest(statements.size(), MOST_SKIPPED, "amaze_explain()"));
  }
}
