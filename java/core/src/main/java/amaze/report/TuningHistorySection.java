package amaze.report;

import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** What was built, what it really saved, and how each night went. */
final class TuningHistorySection {
  private static final int MOST_BARS = 24;
  private static final double WIDEST_BAR = 26;

  /** The builds of one run. What is not verified yet counts as nothing. */
  private record Round(String run, String day, double predicted, OptionalDouble verified) {}

  private TuningHistorySection() {}

  static Html section(ReportData data) {
    List<ObjectNode> built =
        data.builds().stream().filter(build -> build.hasNonNull("built_at")).toList();
    List<ObjectNode> newestFirst = new ArrayList<>(built);
    Collections.reverse(newestFirst);
    Html indexes =
        ValueFormatter.table(
            List.of("Built", "Index", "Table", "#Size", "#Predicted", "#Verified", "State"),
            newestFirst,
            build ->
                List.of(
                    time(build.path("built_at")),
                    Html.of("<code>{}</code>", build.path("index_name")),
                    build.path("table_name"),
                    ValueFormatter.size(build.path("size_bytes")),
                    ValueFormatter.percent(build.path("predicted_pct")),
                    ValueFormatter.percent(build.path("verified_pct")),
                    badge(build)));
    Html nights =
        ValueFormatter.table(
            List.of("Night", "Outcome", "#Owned", "#Budget", "Summary"),
            data.nights(),
            night ->
                List.of(
                    time(night.path("started_at")),
                    night.path("outcome"),
                    ValueFormatter.size(night.path("owned_bytes")),
                    ValueFormatter.size(night.path("budget_bytes")),
                    night.path("summary")));
    Html journal =
        ValueFormatter.table(
            List.of("When", "What", "Index", "Why"),
            data.journal(),
            entry ->
                List.of(
                    time(entry.path("noted_at")),
                    entry.path("action"),
                    Html.of("<code>{}</code>", entry.path("index_name")),
                    entry.path("detail")));
    return Html.of(
            "<section id=\"nights\"><h2>Predicted and verified</h2>\n{}{}{}</section>\n",
            built.isEmpty()
                ? Html.NOTHING
                : Html.of(
                    "<p>The share of workload time that the indexes of each run were <span class=\"key predicted\"></span>predicted to save, and <span class=\"key verified\"></span>measured to save.</p>\n{}{}",
                    chart(rounds(built)),
                    indexes),
            Html.of(
                    "<details><summary>The last {}</summary>{}</details>\n",
                    Phrases.count(data.nights().size(), "night", "nights"),
                    nights)
                .onlyIf(!data.nights().isEmpty()),
            Html.of("<details><summary>The journal</summary>{}</details>\n", journal)
                .onlyIf(!data.journal().isEmpty()))
        .onlyIf(!data.nights().isEmpty() || !data.journal().isEmpty() || !built.isEmpty());
  }

  static Html badge(ObjectNode build) {
    String word =
        Stream.of("fate", "verdict", "state")
            .filter(build::hasNonNull)
            .map(column -> build.path(column).asText())
            .findFirst()
            .orElseThrow();
    String kind =
        word.equals("helped")
            ? "good"
            : Set.of("reverted", "harmed", "failed").contains(word) ? "bad" : "plain";
    return Html.of(
        "<span class=\"badge {}\" title=\"{}\">{}</span>",
        kind,
        build.path("detail"),
        word.equals("waiting") ? "built, not verified yet" : word);
  }

  private static Html time(JsonNode timestamp) {
    return Html.of("<time>{}</time>", ValueFormatter.moment(timestamp));
  }

  private static List<Round> rounds(List<ObjectNode> built) {
    Map<List<JsonNode>, ObjectNode> latest = new LinkedHashMap<>();
    built.forEach(build -> latest.put(List.of(build.path("run_id"), build.path("ddl")), build));
    Map<String, List<ObjectNode>> byRun = new LinkedHashMap<>();
    latest
        .values()
        .forEach(
            build ->
                byRun
                    .computeIfAbsent(build.path("run_id").asText(), any -> new ArrayList<>())
                    .add(build));
    return byRun.entrySet().stream()
        .skip(Math.max(0, byRun.size() - MOST_BARS))
        .map(
            run ->
                new Round(
                    run.getKey(),
                    ValueFormatter.moment(run.getValue().get(0).path("built_at")).substring(5, 10),
                    run.getValue().stream()
                        .mapToDouble(build -> build.path("predicted_pct").asDouble())
                        .sum(),
                    run.getValue().stream()
                        .filter(build -> build.hasNonNull("verified_pct"))
                        .mapToDouble(build -> build.path("verified_pct").asDouble())
                        .reduce(Double::sum)))
        .toList();
  }

  private static Html chart(List<Round> rounds) {
    Chart chart =
        Chart.around(
            rounds.stream()
                .flatMapToDouble(
                    round -> DoubleStream.of(round.predicted(), round.verified().orElse(0))));
    double width =
        Math.floor(Math.min(WIDEST_BAR, (Chart.RIGHT - Chart.LEFT) / rounds.size() / 2.6));
    return chart.draw(
        "Predicted and verified saving of each run's indexes",
        Html.each(
            rounds,
            round -> {
              double x = Chart.x((rounds.indexOf(round) + 0.5) / rounds.size());
              return Html.of(
                  "{}{}{}\n",
                  bar(chart, "predicted", round, x - width / 2, width, round.predicted()),
                  round.verified().isPresent()
                      ? bar(
                          chart,
                          "verified",
                          round,
                          x + width / 2,
                          width,
                          round.verified().getAsDouble())
                      : Html.NOTHING,
                  Chart.label(
                      x,
                      rounds.size() > MOST_BARS / 3
                          ? round.run()
                          : "run " + round.run() + ", " + round.day()));
            }));
  }

  private static Html bar(
      Chart chart, String kind, Round round, double x, double width, double percent) {
    return Html.of(
        "<path class=\"{}\" stroke-width=\"{}\" d=\"M{} {}V{}\"><title>run {}: {} {}</title></path>",
        percent < 0 ? kind + " loss" : kind,
        width - 2,
        x,
        chart.y(0),
        chart.y(percent),
        round.run(),
        ValueFormatter.percent(percent),
        kind);
  }
}
