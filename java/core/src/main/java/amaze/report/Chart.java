package amaze.report;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** The frame of a chart whose upright axis is a share of workload time. */
record Chart(double least, double most) {
  static final double LEFT = 52;
  static final double RIGHT = 880;
  static final double TOP = 22;
  static final double BOTTOM = 232;

  private static final List<Double> STEPS = List.of(0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 25.0, 50.0);
  private static final int MOST_LINES = 6;

  /**
   * From 0, or from below it, to round numbers that hold these percentages. A loss is cut off at
   * 100.
   */
  static Chart around(DoubleStream percents) {
    DoubleSummaryStatistics range =
        DoubleStream.concat(
                DoubleStream.of(0, 0.1),
                percents.map(percent -> Math.max(-100, Math.min(100, percent))))
            .summaryStatistics();
    double step = step(range.getMax() - range.getMin());
    return new Chart(
        Math.floor(range.getMin() / step) * step, Math.ceil(range.getMax() / step) * step);
  }

  double y(double percent) {
    return round(
        BOTTOM
            - (BOTTOM - TOP) * (Math.max(least, Math.min(most, percent)) - least) / (most - least));
  }

  static double x(double share) {
    return round(LEFT + (RIGHT - LEFT) * share);
  }

  static Html label(double x, String text) {
    return Html.of(
        "<text x=\"{}\" y=\"{}\" text-anchor=\"middle\">{}</text>", x, BOTTOM + 20, text);
  }

  Html draw(String description, Html marks) {
    double step = step(most - least);
    List<Double> lines =
        LongStream.rangeClosed(
                (long) Math.ceil(least / step - 0.01), (long) Math.floor(most / step + 0.01))
            .mapToObj(line -> line * step)
            .toList();
    Html grid =
        Html.each(
            lines,
            line ->
                Html.of(
                    "<path class=\"grid\" d=\"M{} {}H{}\"/><text x=\"{}\" y=\"{}\" text-anchor=\"end\">{}%</text>",
                    LEFT,
                    y(line),
                    RIGHT,
                    LEFT - 8,
                    y(line) + 4,
                    Double.toString(round(line)).replaceFirst("\\.0$", "")));
    return Html.of(
        "<div class=\"scroll\"><svg viewBox=\"0 0 912 262\" role=\"img\" aria-label=\"{}\">{}\n{}</svg></div>\n",
        description,
        grid,
        marks);
  }

  private static double step(double span) {
    return STEPS.stream().filter(step -> span / step <= MOST_LINES).findFirst().orElse(50.0);
  }

  private static double round(double number) {
    return Math.rint(number * 10) / 10;
  }
}
