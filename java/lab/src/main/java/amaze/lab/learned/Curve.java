package amaze.lab.learned;

import amaze.report.Chart;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** A learning curve as SVG. */
final class Curve {
  private Curve() {}

  static String of(String advisor, List<Model.Point> points) {
    int episodes = Math.max(1, points.get(points.size() - 1).games());
    List<Chart.Point> validation = line(points, Model.Point::validation, episodes);
    List<Chart.Point> training =
        line(points.subList(1, points.size()), Model.Point::training, episodes);
    Chart chart =
        new Chart(
            advisor + ": share of the planner's cost that is saved",
            "%",
            Stream.concat(validation.stream(), training.stream()).mapToDouble(Chart.Point::y));
    chart.tick(0, "0");
    chart.tick(1, Integer.toString(episodes));
    chart.caption("Training over " + episodes + " games");
    chart.line(new Chart.Series("validation", "#f0562d", Chart.Stroke.THIN), validation);
    chart.line(new Chart.Series("training", "#3b8eea", Chart.Stroke.THIN), training);
    return chart.svg();
  }

  private static List<Chart.Point> line(
      List<Model.Point> points, ToDoubleFunction<Model.Point> saving, double episodes) {
    return points.stream()
        .map(
            point ->
                new Chart.Point(
                    point.games() / episodes, Math.max(0, 100 * saving.applyAsDouble(point)), ""))
        .toList();
  }
}
