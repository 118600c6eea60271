package amaze.report;

import amaze.catalog.Bytes;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Saving against budget. It rises in steps, since an index fits whole or not at all. */
final class SavingCurveChart {
  private static final int MOST_TICKS = 7;
  private static final Bytes GIGABYTE = new Bytes(1L << 30);

  private record Point(Bytes budget, double percent, boolean checked) {}

  private final List<Point> points = new ArrayList<>();
  private final Optional<Bytes> budget;
  private final boolean searched;
  private final String limit;

  SavingCurveChart(ReportData data) {
    JsonNode run = data.run();
    budget =
        Optional.of(run.path("budget_bytes"))
            .filter(JsonNode::isNumber)
            .map(bytes -> new Bytes(bytes.asLong()));
    limit = data.limit();
    searched = !run.path("curve").isEmpty();
    points.add(new Point(Bytes.ZERO, 0, true));
    run.path("curve")
        .forEach(
            point ->
                points.add(
                    new Point(
                        new Bytes(point.path("bytes").asLong()),
                        point.path("saving_pct").asDouble(),
                        point.path("checked").asBoolean())));
    for (JsonNode row : searched ? List.<JsonNode>of() : data.indexes()) {
      points.add(
          new Point(
              last().budget().plus(new Bytes(row.path("size_bytes").asLong())),
              last().percent() + row.path("saving_pct").asDouble(),
              true));
    }
  }

  Html section() {
    if (last().budget().value() == 0) {
      return Html.NOTHING;
    }
    // A budget far beyond the last index would squeeze the curve into the corner.
    Bytes reach =
        budget
            .filter(own -> own.exceeds(last().budget()) && !own.exceeds(last().budget().times(3)))
            .orElse(last().budget());
    double end = 1.08 * (double) reach.value();
    Chart chart = Chart.around(points.stream().mapToDouble(Point::percent));
    Html marks =
        Html.of(
            "{}{}{}",
            ticks(end),
            steps(chart, end),
            budget
                .filter(own -> (double) own.value() < end)
                .map(
                    own ->
                        Html.of(
                            "<path class=\"budget\" d=\"M{} {}V{}\"/><text class=\"strong\" x=\"{}\" y=\"{}\" text-anchor=\"middle\">{} {}</text>",
                            x(own, end),
                            Chart.TOP - 4,
                            Chart.BOTTOM,
                            x(own, end),
                            Chart.TOP - 9,
                            limit,
                            own))
                .orElse(Html.NOTHING));
    return Html.of(
        "<section id=\"curve\"><h2>Saving against budget</h2>\n<p>{}</p>\n{}{}</section>\n",
        outlook(),
        chart.draw("Share of workload time saved, by budget", marks),
        Html.of(
                "<p class=\"quiet\">The dashed part rests on the plans that this run saw. Run again with that budget to have it checked.</p>")
            .onlyIf(!last().checked()));
  }

  private String outlook() {
    if (!searched || budget.isEmpty()) {
      return "What the indexes of this run save together, in their order.";
    }
    double now = at(budget.get()).percent();
    Point further = at(budget.get().plus(Collections.max(List.of(GIGABYTE, budget.get()))));
    Point next = at(budget.get().plus(GIGABYTE));
    Point shown = next.percent() > now ? next : further;
    Point most =
        points.stream().filter(point -> point.percent() >= 0.9 * now).findFirst().orElseThrow();
    return (shown.percent() > now
            ? "Another "
                + shown.budget().minus(budget.get())
                + " would raise the saving from "
                + ValueFormatter.percent(now)
                + " to about "
                + ValueFormatter.percent(shown.percent())
                + "."
            : "This run saw no index that a larger budget would add.")
        + (now > 0 && at(budget.get()).budget().exceeds(most.budget())
            ? " A budget of "
                + most.budget()
                + " would already save "
                + ValueFormatter.percent(most.percent())
                + "."
            : "");
  }

  private Html steps(Chart chart, double end) {
    return Html.each(
        IntStream.range(1, points.size()).boxed().toList(),
        place -> {
          Point from = points.get(place - 1);
          Point to = points.get(place);
          String kind = to.checked() ? "line" : "line outlook";
          return Html.of(
              "<path class=\"{}\" d=\"M{} {}H{}V{}{}\"/><circle class=\"{}\" cx=\"{}\" cy=\"{}\" r=\"3.5\"><title>{}: {}</title></circle>\n",
              kind,
              x(from.budget(), end),
              chart.y(from.percent()),
              x(to.budget(), end),
              chart.y(to.percent()),
              place == points.size() - 1 ? "H" + Chart.RIGHT : "",
              to.checked() ? "dot" : "dot hollow",
              x(to.budget(), end),
              chart.y(to.percent()),
              to.budget(),
              ValueFormatter.percent(to.percent()));
        });
  }

  /** At 1, 2 or 5 times a power of ten of the unit that the end has. */
  private static Html ticks(double end) {
    double unit = Math.pow(1024, Math.floor(Math.log(Math.max(1, end / 2)) / Math.log(1024)));
    double step =
        unit
            * DoubleStream.of(0.5, 1, 2, 5, 10, 20, 50, 100, 200, 512)
                .filter(each -> end / (each * unit) <= MOST_TICKS)
                .findFirst()
                .orElse(512);
    List<Bytes> ticks =
        LongStream.rangeClosed(0, (long) (end / step))
            .mapToObj(tick -> new Bytes((long) (step * (double) tick)))
            .toList();
    return Html.each(
        ticks, tick -> Chart.label(x(tick, end), tick.value() == 0 ? "0" : tick.toString()));
  }

  private Point at(Bytes size) {
    return points.stream()
        .filter(point -> !point.budget().exceeds(size))
        .reduce(points.get(0), (smaller, larger) -> larger);
  }

  private Point last() {
    return points.get(points.size() - 1);
  }

  private static double x(Bytes size, double end) {
    return Chart.x((double) size.value() / end);
  }
}
