package amaze.report;

import amaze.catalog.Bytes;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Saving against budget. It rises in steps, since an index fits whole or not at all. */
final class SavingCurveChart {
  private static final int MOST_TICKS = 7;
  private static final Bytes GIGABYTE = new Bytes(1L << 30);

  private static final Chart.Series PLANNED =
      new Chart.Series("checked by the planner", "var(--accent)", Chart.Stroke.THIN);
  private static final Chart.Series ESTIMATED =
      new Chart.Series("not checked", "var(--accent)", Chart.Stroke.DASHED);

  private record Point(Bytes budget, double percent, boolean checked) {}

  private final List<Point> points = new ArrayList<>();
  private final Optional<Bytes> budget;
  private final boolean searched;
  private final String budgetName;

  SavingCurveChart(ReportData data) {
    JsonNode run = data.run();
    budget =
        Optional.of(run.path("budget_bytes"))
            .filter(JsonNode::isNumber)
            .map(bytes -> new Bytes(bytes.asLong()));
    budgetName = data.budgetName();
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

  /** For the page. It is null where there is no index. */
  @Nullable ObjectNode values() {
    if (last().budget().value() == 0) {
      return null;
    }
    // A budget far beyond the last index would squeeze the curve into the corner.
    Bytes reach =
        budget
            .filter(own -> own.exceeds(last().budget()) && !own.exceeds(last().budget().times(3)))
            .orElse(last().budget());
    double end = 1.08 * (double) reach.value();
    Chart chart =
        new Chart(
            "Share of workload time saved, by budget",
            "%",
            points.stream().mapToDouble(point -> Math.max(-100, point.percent())));
    drawTicks(chart, end);
    for (int i = 1; i < points.size(); i++) {
      drawStep(chart, points.get(i - 1), points.get(i), end);
    }
    budget
        .filter(own -> (double) own.value() < end)
        .ifPresent(own -> chart.marker((double) own.value() / end, budgetName + " " + own));
    return Json.object()
        .put("outlook", outlook())
        .put("chart", chart.svg())
        .put("checked", last().checked());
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
                + JsonTemplate.percent(now)
                + " to about "
                + JsonTemplate.percent(shown.percent())
                + "."
            : "This run saw no index that a larger budget would add.")
        + (now > 0 && at(budget.get()).budget().exceeds(most.budget())
            ? " A budget of "
                + most.budget()
                + " would already save "
                + JsonTemplate.percent(most.percent())
                + "."
            : "");
  }

  private void drawStep(Chart chart, Point from, Point to, double end) {
    double x = (double) to.budget().value() / end;
    chart.line(
        to.checked() ? PLANNED : ESTIMATED,
        List.of(
            new Chart.Point((double) from.budget().value() / end, from.percent(), ""),
            new Chart.Point(x, from.percent(), ""),
            new Chart.Point(
                x, to.percent(), to.budget() + ": " + JsonTemplate.percent(to.percent())),
            new Chart.Point(to.equals(last()) ? 1 : x, to.percent(), "")));
  }

  /** At round numbers of the unit that the end has. */
  private static void drawTicks(Chart chart, double end) {
    double unit = Math.pow(1024, Math.floor(Math.log(Math.max(1, end / 2)) / Math.log(1024)));
    double step = unit * Chart.roundStep(end / unit / MOST_TICKS);
    for (double tick = 0; tick <= end; tick += step) {
      chart.tick(tick / end, tick == 0 ? "0" : new Bytes((long) tick).toString());
    }
  }

  private Point at(Bytes size) {
    return points.stream()
        .filter(point -> !point.budget().exceeds(size))
        .reduce(points.get(0), (smaller, larger) -> larger);
  }

  private Point last() {
    return points.get(points.size() - 1);
  }
}
