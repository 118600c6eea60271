package amaze.bench;

import static java.util.Objects.requireNonNull;

import amaze.report.Chart;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Time left against budget, as SVG. */
final class Plot {
  private static final String AMAZE = "#f0562d";
  private static final List<String> COLOURS =
      List.of(
          "#3b8eea", "#2aa876", "#a371f7", "#b8930a", "#17a2b8", "#d667b0", "#8b949e", "#7f9c2c",
          "#a9795a", "#5c6bc0", "#00897b", "#c0587e");

  private Plot() {}

  /** The rows are in the order of their budgets. */
  static String of(String title, List<Row> all) {
    List<Row> rows = all.stream().filter(row -> row.score() != null).toList();
    List<String> budgets = rows.stream().map(row -> row.advice().budget()).distinct().toList();
    List<BenchmarkedAdvisor> advisors =
        Stream.concat(BenchmarkedAdvisor.all().stream(), rows.stream().map(Row::benchmarkedAdvisor))
            .distinct()
            .filter(each -> rows.stream().anyMatch(row -> row.benchmarkedAdvisor().equals(each)))
            .toList();
    Chart chart =
        new Chart(
            title + ": workload time left (lower is better)",
            "%",
            DoubleStream.concat(DoubleStream.of(100), rows.stream().mapToDouble(Plot::timeLeft)));
    budgets.forEach(budget -> chart.tick(x(budget, budgets), budget));
    boolean inPercent = budgets.stream().allMatch(budget -> budget.endsWith("%"));
    chart.caption("Storage budget" + (inPercent ? ", as a share of the tables' size" : ""));
    // amaze is drawn last, on top.
    for (BenchmarkedAdvisor advisor :
        advisors.stream().sorted(Comparator.comparing(BenchmarkedAdvisor::isAmaze)).toList()) {
      Chart.Stroke stroke =
          advisor.equals(BenchmarkedAdvisor.AMAZE)
              ? Chart.Stroke.BOLD
              : advisor.isPeer() ? Chart.Stroke.THIN : Chart.Stroke.DASHED;
      chart.line(
          new Chart.Series(advisor.name(), colour(advisor, advisors), stroke),
          rows.stream()
              .filter(row -> row.benchmarkedAdvisor().equals(advisor))
              .map(row -> point(row, budgets))
              .toList());
    }
    if (rows.stream().anyMatch(Row::overBudget)) {
      rows.stream().filter(Row::overBudget).forEach(row -> chart.ring(point(row, budgets)));
      chart.caption("A ring marks indexes that exceed their budget");
    }
    return chart.svg();
  }

  private static Chart.Point point(Row row, List<String> budgets) {
    String tooltip = row.benchmarkedAdvisor().name() + ": " + Math.round(timeLeft(row)) + "%";
    return new Chart.Point(x(row.advice().budget(), budgets), timeLeft(row), tooltip);
  }

  /** A baseline has the same colour in every plot, with either size model. */
  private static String colour(BenchmarkedAdvisor advisor, List<BenchmarkedAdvisor> all) {
    if (advisor.isAmaze()) {
      return AMAZE;
    }
    List<BenchmarkedAdvisor> others =
        all.stream()
            .filter(
                each ->
                    each.hasModel() || each.learns() || !BenchmarkedAdvisor.all().contains(each))
            .toList();
    int place =
        others.contains(advisor)
            ? BenchmarkedAdvisor.BASELINES.size() + others.indexOf(advisor)
            : BenchmarkedAdvisor.BASELINES.indexOf(advisor.algorithm());
    return COLOURS.get(place % COLOURS.size());
  }

  private static double timeLeft(Row row) {
    return 100 - requireNonNull(row.score()).improvementPct();
  }

  private static double x(String budget, List<String> budgets) {
    return (budgets.indexOf(budget) + 0.3) / (budgets.size() - 0.4);
  }
}
