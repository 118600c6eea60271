package amaze.report;

import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;

/** Each index of a run, with the statements that use it and their plans. */
final class IndexCards {
  private static final int MOST_STATEMENTS = 10;

  private IndexCards() {}

  static Html section(ReportData data) {
    return Html.of(
            "<section id=\"indexes\"><h2>Indexes</h2>\n{}</section>\n",
            Html.each(data.indexes(), index -> card(index, data)))
        .onlyIf(!data.indexes().isEmpty());
  }

  private static Html card(ObjectNode index, ReportData data) {
    List<ObjectNode> users =
        data.statements().stream()
            .filter(
                statement ->
                    Json.texts(statement.path("indexes_used"))
                        .contains(index.path("index_name").asText()))
            .toList();
    Optional<ObjectNode> build =
        data.builds().stream()
            .filter(
                each ->
                    each.path("run_id").asLong() == index.path("run_id").asLong()
                        && each.path("ddl").equals(index.path("ddl")))
            .reduce((earlier, later) -> later);
    JsonNode risk = index.path("regression_risk");
    return Html.of(
        "<article><header><h3>{}</h3>{}<span class=\"figures\">saves <b>{}</b> for <b>{}</b>{}</span></header>\n<pre class=\"ddl\">{}</pre>\n<p>{}</p>\n{}{}</article>\n",
        index.path("index_name"),
        build.map(TuningHistorySection::badge).orElse(Html.NOTHING),
        ValueFormatter.percent(index.path("saving_pct")),
        ValueFormatter.size(index.path("size_bytes")),
        Html.of(", risk of a slowdown <b>{}%</b>", Math.round(100 * risk.asDouble()))
            .onlyIf(risk.isNumber()),
        index.path("ddl"),
        index.path("reason"),
        Html.each(
            ValueFormatter.first(MOST_STATEMENTS, users),
            statement ->
                statement(
                    statement, index.path("rank").asInt() == 1 && statement.equals(users.get(0)))),
        ValueFormatter.rest(users.size(), MOST_STATEMENTS, "amaze_explain()"));
  }

  private static Html statement(ObjectNode row, boolean open) {
    double calls = row.path("calls").asDouble();
    String change =
        row.hasNonNull("predicted_ms")
            ? Phrases.milliseconds(row.path("total_ms").asDouble() / calls)
                + " \u2192 "
                + Phrases.milliseconds(row.path("predicted_ms").asDouble() / calls)
            : "cost "
                + Phrases.rounded(row.path("cost_before").asDouble())
                + " \u2192 "
                + Phrases.rounded(row.path("cost_after").asDouble());
    String line = Phrases.line(row.path("query").asText(), 110);
    Html plans =
        Html.of(
            "<div class=\"plans\"><div><h4>Before</h4><pre>{}</pre></div><div><h4>After</h4><pre>{}</pre></div></div>",
            row.path("plan_before"),
            row.path("plan_after"));
    return Html.of(
        "<details{}><summary><code>{}</code><span class=\"figures\">{} of time, {}, {}</span></summary>\n{}{}</details>\n",
        open ? " open" : "",
        line,
        ValueFormatter.percent(row.path("time_pct")),
        Phrases.rounded(calls) + (calls == 1 ? " call" : " calls"),
        change,
        Html.of("<pre>{}</pre>", ValueFormatter.statement(row))
            .onlyIf(!line.equals(ValueFormatter.statement(row))),
        plans.onlyIf(row.hasNonNull("plan_before")));
  }
}
