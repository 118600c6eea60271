package amaze.report;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Lines and bars over a grid, as SVG, for the report, the benchmark and the lab. An x is a share of
 * the plot's width, and a y is a value on its axis. There is no background, and the text is of
 * middle brightness, because an image cannot know whether the page around it is light or dark.
 */
public final class Chart {
  private static final int WIDTH = 912;
  private static final int LEFT = 56;
  private static final int RIGHT = 880;
  private static final int TOP = 52;
  private static final int BOTTOM = 312;
  private static final int LINE_HEIGHT = 22;
  private static final int LEGEND_COLUMNS = 4;
  private static final int MOST_GRID_LINES = 6;
  private static final String INK = "#768390";

  /** How a series is drawn. */
  public enum Stroke {
    THIN,
    BOLD,
    DASHED,
    BAR
  }

  /** One entry of the legend. The colour is any that CSS accepts. */
  public record Series(String name, String colour, Stroke stroke) {
    private String style() {
      return "fill:none;stroke:"
          + colour
          + switch (stroke) {
            case THIN -> ";stroke-width:2";
            case BOLD -> ";stroke-width:4";
            case DASHED -> ";stroke-width:2;stroke-dasharray:6 4";
            case BAR -> ";stroke-width:12";
          };
    }
  }

  /** On a line, only a point with a tooltip gets a dot. */
  public record Point(double x, double y, String tooltip) {}

  private final String title;
  private final double least;
  private final double most;
  private final StringBuilder marks = new StringBuilder();
  private final Set<Series> legend = new LinkedHashSet<>();
  private int height = BOTTOM + LINE_HEIGHT;

  /** The axis has round numbers in this unit, and spans 0 and these values. */
  public Chart(String title, String unit, DoubleStream values) {
    this.title = title;
    DoubleSummaryStatistics range =
        DoubleStream.concat(DoubleStream.of(0, 0.1), values.filter(Double::isFinite))
            .summaryStatistics();
    double step = roundStep((range.getMax() - range.getMin()) / MOST_GRID_LINES);
    least = Math.floor(range.getMin() / step) * step;
    most = Math.ceil(range.getMax() / step) * step;
    add("<text x='%d' y='20' font-size='16' font-weight='bold'>%s</text>", LEFT, title);
    for (long line = Math.round(least / step); line <= Math.round(most / step); line++) {
      double y = y((double) line * step);
      BigDecimal value = BigDecimal.valueOf((double) line * step).round(MathContext.DECIMAL32);
      add("<path d='M%d %.1fH%d' stroke='%s' stroke-opacity='0.3'/>", LEFT, y, RIGHT, INK);
      add(
          "<text x='%d' y='%.1f' text-anchor='end'>%s</text>",
          LEFT - 8, y + 4, value.stripTrailingZeros().toPlainString() + unit);
    }
  }

  /** A label on the horizontal axis. */
  public void tick(double x, String text) {
    add("<text x='%.1f' y='%d' text-anchor='middle'>%s</text>", x(x), BOTTOM + 20, text);
  }

  /** A line of text below the axis. */
  public void caption(String text) {
    height += LINE_HEIGHT;
    add("<text x='%.1f' y='%d' text-anchor='middle'>%s</text>", x(0.5), height, text);
  }

  /** An upright line through the whole plot, with a label. */
  public void marker(double x, String text) {
    add("<path d='M%.1f %dV%d' stroke='%s' stroke-dasharray='2 3'/>", x(x), TOP - 4, BOTTOM, INK);
    add("<text x='%.1f' y='%d' text-anchor='middle'>%s</text>", x(x), TOP - 9, text);
  }

  public void line(Series series, List<Point> points) {
    legend.add(series);
    String corners =
        points.stream()
            .map(point -> String.format(Locale.ROOT, "%.1f,%.1f", x(point.x()), y(point.y())))
            .collect(joining(" "));
    add("<polyline class='line' points='%s' style='%s'/>", corners, series.style());
    for (Point point : points) {
      if (!point.tooltip().isEmpty()) {
        add(
            "<circle cx='%.1f' cy='%.1f' r='4' style='fill:%s'><title>%s</title></circle>",
            x(point.x()), y(point.y()), series.colour(), point.tooltip());
      }
    }
  }

  public void ring(Point point) {
    add(
        "<circle cx='%.1f' cy='%.1f' r='8' fill='none' stroke='%s'/>",
        x(point.x()), y(point.y()), INK);
  }

  /**
   * From 0 to the point. Its width is a share of the plot's, and its CSS class the series' name.
   */
  public void bar(Series series, Point end, double width) {
    legend.add(series);
    add(
        "<path class='%s' d='M%.1f %.1fV%.1f' style='stroke:%s;stroke-width:%.1f'><title>%s</title></path>",
        series.name() + (end.y() < 0 ? " negative" : ""),
        x(end.x()),
        y(0),
        y(end.y()),
        series.colour(),
        x(width) - x(0) - 2,
        end.tooltip());
  }

  public void errorBar(Point middle, double error) {
    add(
        "<path d='M%.1f %.1fV%.1f' stroke='%s' stroke-width='2'/>",
        x(middle.x()), y(middle.y() - error), y(middle.y() + error), INK);
  }

  public String svg() {
    return svg(List.of(this));
  }

  /** One image with these charts one below the other, and one legend under them. */
  public static String svg(List<Chart> charts) {
    StringBuilder body = new StringBuilder();
    int top = 0;
    for (Chart chart : charts) {
      body.append(element("<g transform='translate(0 %d)'>", top))
          .append(chart.marks)
          .append("</g>\n");
      top += chart.height + LINE_HEIGHT;
    }
    List<Series> legend =
        charts.stream().flatMap(chart -> chart.legend.stream()).distinct().toList();
    for (int i = 0; i < legend.size(); i++) {
      double x = x((double) (i % LEGEND_COLUMNS) / LEGEND_COLUMNS);
      int y = top + LINE_HEIGHT * (i / LEGEND_COLUMNS);
      body.append(element("<path d='M%.1f %dh28' style='%s'/>", x, y, legend.get(i).style()));
      body.append(element("<text x='%.1f' y='%d'>%s</text>", x + 36, y + 5, legend.get(i).name()));
    }
    int height = top + LINE_HEIGHT * ((legend.size() + LEGEND_COLUMNS - 1) / LEGEND_COLUMNS);
    return element(
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %1$d %2$d' role='img' aria-label='%3$s'"
                + " font-family='Helvetica, Arial, sans-serif' font-size='14' fill='%4$s'>",
            WIDTH, height, charts.get(0).title, INK)
        + body
        + "</svg>\n";
  }

  private void add(String format, Object... values) {
    marks.append(element(format, values));
  }

  /** Every text among the values is escaped. */
  private static String element(String format, Object... values) {
    Object[] escaped =
        Stream.of(values)
            .map(value -> value instanceof String text ? Markup.escape(text) : value)
            .toArray();
    return String.format(Locale.ROOT, format, escaped) + "\n";
  }

  /** 1, 2 or 5 times a power of ten, and no less than this. */
  static double roundStep(double least) {
    double power = Math.pow(10, Math.floor(Math.log10(least)));
    return power
        * DoubleStream.of(1, 2, 5).filter(factor -> factor * power >= least).findFirst().orElse(10);
  }

  private static double x(double share) {
    return LEFT + (RIGHT - LEFT) * share;
  }

  /** A value beyond the axis is drawn at its end. */
  private double y(double value) {
    return BOTTOM
        - (BOTTOM - TOP) * (Math.max(least, Math.min(most, value)) - least) / (most - least);
  }
}
