package amaze.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;

/** For each run, what its indexes were predicted to save, beside what verification has measured. */
final class VerifiedSavingsChart {
  private static final int MOST_RUNS = 24;
  private static final double WIDEST_BAR = 0.03;
  private static final Chart.Series PREDICTED =
      new Chart.Series("predicted", "var(--pale)", Chart.Stroke.BAR);
  private static final Chart.Series VERIFIED =
      new Chart.Series("verified", "var(--accent)", Chart.Stroke.BAR);

  private VerifiedSavingsChart() {}

  /** The builds come oldest first. Of an index that was built again, the latest counts. */
  static String of(List<ObjectNode> built) {
    Map<String, Map<JsonNode, ObjectNode>> byRun = new LinkedHashMap<>();
    for (ObjectNode build : built) {
      byRun
          .computeIfAbsent(build.path("run_id").asText(), any -> new LinkedHashMap<>())
          .put(build.path("ddl"), build);
    }
    List<List<ObjectNode>> runs =
        byRun.values().stream()
            .skip(Math.max(0, byRun.size() - MOST_RUNS))
            .map(builds -> List.copyOf(builds.values()))
            .toList();
    Chart chart =
        new Chart(
            "Share of workload time saved by the indexes of each run",
            "%",
            runs.stream()
                .flatMapToDouble(
                    run ->
                        DoubleStream.concat(
                            sum(run, PREDICTED).stream(), sum(run, VERIFIED).stream()))
                .map(percent -> Math.max(-100, percent)));
    double width = Math.min(WIDEST_BAR, 0.38 / runs.size());
    for (int i = 0; i < runs.size(); i++) {
      String id = runs.get(i).get(0).path("run_id").asText();
      String day = runs.get(i).get(0).path("built_at").asText().substring(5, 10);
      double middle = (i + 0.5) / runs.size();
      chart.tick(middle, runs.size() > MOST_RUNS / 3 ? id : "run " + id + ", " + day);
      for (Chart.Series series : List.of(PREDICTED, VERIFIED)) {
        double x = middle + (series.equals(PREDICTED) ? -width : width) / 2;
        sum(runs.get(i), series)
            .ifPresent(
                percent ->
                    chart.bar(
                        series,
                        new Chart.Point(
                            x,
                            percent,
                            "run "
                                + id
                                + ": "
                                + JsonTemplate.percent(percent)
                                + " "
                                + series.name()),
                        width));
      }
    }
    return chart.svg();
  }

  /** Empty while no build has a figure. */
  private static OptionalDouble sum(List<ObjectNode> builds, Chart.Series series) {
    return builds.stream()
        .map(build -> build.path(series.name() + "_pct"))
        .filter(JsonNode::isNumber)
        .mapToDouble(JsonNode::asDouble)
        .reduce(Double::sum);
  }
}
