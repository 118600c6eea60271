package amaze.report;

import amaze.text.Phrases;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;

/** One run and the nights, as a page that runs no script and asks for nothing else. */
public final class Page {
  private static final int MOST_SKIPPED = 50;
  private static final int MOST_STEPS = 300;

  private Page() {}

  public static String of(Dossier dossier) {
    ObjectNode run = dossier.run();
    String title = dossier.database() + ", run " + run.path("run_id").asText();
    return Html.of(
            Resources.text(Page.class, "page.html"),
            title,
            Html.of(Resources.text(Page.class, "page.css")),
            title,
            "amaze_"
                + run.path("command").asText()
                + " by "
                + run.path("role_name").asText()
                + ", "
                + Cells.moment(run.path("finished_at")),
            Cells.percent(run.path("saving_pct")),
            dossier.indexes().size(),
            dossier.indexes().size() == 1 ? "index" : "indexes",
            Cells.size(run.path("size_bytes")),
            run.hasNonNull("budget_bytes")
                ? "in a " + dossier.limit() + " of " + Cells.size(run.path("budget_bytes"))
                : "in all",
            Cells.percent(run.path("planned_pct")),
            run.path("summary"),
            Html.of(
                "{}{}{}{}{}{}",
                DriftFindings.section(dossier),
                new Curve(dossier).section(),
                IndexCards.section(dossier),
                Nights.section(dossier),
                steps(dossier.steps()),
                skipped(dossier)))
        .toString();
  }

  private static Html steps(List<ObjectNode> steps) {
    Html table =
        Cells.table(
            List.of("#Step", "Agent", "Mind", "Action"),
            Cells.first(MOST_STEPS, steps),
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
            Cells.rest(steps.size(), MOST_STEPS, "amaze_steps()"))
        .onlyIf(!steps.isEmpty());
  }

  private static Html skipped(Dossier dossier) {
    List<ObjectNode> statements =
        dossier.statements().stream().filter(row -> row.hasNonNull("skipped_because")).toList();
    List<ObjectNode> indexes =
        dossier.journal().stream()
            .filter(
                entry ->
                    entry.path("run_id").asLong() == dossier.run().path("run_id").asLong()
                        && Set.of("skipped", "put off", "failed", "too large")
                            .contains(entry.path("action").asText()))
            .toList();
    return Html.of(
        "<section id=\"skipped\"><h2>Skipped</h2>\n{}{}{}{}</section>\n",
        Html.of("<p>Nothing was skipped.</p>").onlyIf(statements.isEmpty() && indexes.isEmpty()),
        Cells.table(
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
                Cells.table(
                    List.of("Statement", "#Time", "Why"),
                    Cells.first(MOST_SKIPPED, statements),
                    row ->
                        List.of(
                            Html.of(
                                "<code>{}</code>", Phrases.line(row.path("query").asText(), 300)),
                            Cells.percent(row.path("time_pct")),
                            row.path("skipped_because"))))
            .onlyIf(!statements.isEmpty()),
        Cells.rest(statements.size(), MOST_SKIPPED, "amaze_explain()"));
  }
}
