package amaze.lab.trap;

import amaze.drift.perturb.Constraint;
import amaze.report.Chart;
import java.util.stream.DoubleStream;

/** Figure 6 as SVG: a panel of bars for each constraint. */
final class BarChart {
  private BarChart() {}

  static String of(String database, Grid grid) {
    return Chart.svg(
        grid.constraints().stream().map(constraint -> panel(database, grid, constraint)).toList());
  }

  private static Chart panel(String database, Grid grid, Constraint constraint) {
    // All panels have the same axis.
    DoubleStream all =
        grid.cells().values().stream()
            .mapToDouble(stats -> Math.max(-1, Math.min(0, stats.iudr())));
    Chart chart =
        new Chart(
            database + ", " + constraint.label() + ": IUDR under drift (lower is more robust)",
            "",
            DoubleStream.concat(DoubleStream.of(1), all));
    double group = 1.0 / grid.advisors().size();
    double width = 0.8 * group / grid.methods().size();
    for (String advisor : grid.advisors()) {
      double left = group * grid.advisors().indexOf(advisor);
      chart.tick(left + group / 2, advisor);
      for (Method method : grid.methods()) {
        IudrStatistics stats = grid.at(advisor, constraint, method);
        if (stats.counted() > 0) {
          double x = left + 0.1 * group + width * (grid.methods().indexOf(method) + 0.5);
          Chart.Point end = new Chart.Point(x, stats.iudr(), stats.withSpread());
          chart.bar(new Chart.Series(method.label(), colour(method), Chart.Stroke.BAR), end, width);
          chart.errorBar(end, Double.isNaN(stats.spread()) ? 0 : stats.spread());
        }
      }
    }
    return chart;
  }

  private static String colour(Method method) {
    return switch (method) {
      case RANDOM -> "#8b949e";
      case GRU -> "#3b8eea";
      case SEQ2SEQ -> "#2aa876";
      case TRAP -> "#f0562d";
      case NO_PRETRAINING -> "#a371f7";
      case NO_LEARNED_UTILITY -> "#b8930a";
    };
  }
}
