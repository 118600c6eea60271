package amaze.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Time left against budget, as SVG. */
final class Plot {
  private static final int WIDTH = 820;
  private static final int LEFT = 64;
  private static final int RIGHT = 590;
  private static final int TOP = 52;
  private static final int BOTTOM = 372;
  private static final int LEGEND_STEP = 22;
  private static final String AMAZE = "#f0562d";
  private static final List<String> COLOURS =
      List.of(
          "#3b8eea", "#2aa876", "#a371f7", "#b8930a", "#17a2b8", "#d667b0", "#8b949e", "#7f9c2c",
          "#a9795a", "#5c6bc0", "#00897b", "#c0587e");

  private final Svg svg;
  private final List<BenchmarkedAdvisor> contenders;
  private final List<Row> rows;
  private final List<String> budgets;
  private final int step;
  private final double highest;

  private Plot(String title, List<Row> all) {
    rows = all.stream().filter(row -> row.seen() != null).toList();
    budgets = rows.stream().map(row -> row.advice().budget()).distinct().toList();
    double most = Math.max(100, rows.stream().mapToDouble(Plot::timeLeft).max().orElse(0));
    step = 20 * (int) Math.ceil(most / 160);
    highest = most * 1.04;
    contenders =
        Stream.concat(BenchmarkedAdvisor.all().stream(), rows.stream().map(Row::contender))
            .distinct()
            .filter(each -> rows.stream().anyMatch(row -> row.contender().equals(each)))
            .toList();
    int height = Math.max(BOTTOM + 56, TOP + LEGEND_STEP * (contenders.size() + 2));
    svg = new Svg(WIDTH, height, LEFT, title + ": workload time left (lower is better)");
  }

  /** The rows are in the order of their budgets. */
  static String of(String title, List<Row> rows) {
    return new Plot(title, rows).draw();
  }

  private String draw() {
    axes();
    // The first one is drawn last, on top.
    for (int i = contenders.size() - 1; i >= 0; i--) {
      series(contenders.get(i), colour(contenders.get(i), contenders), TOP + 10 + LEGEND_STEP * i);
    }
    if (rows.stream().anyMatch(Row::overBudget)) {
      int y = TOP + 16 + LEGEND_STEP * contenders.size();
      ring(RIGHT + 38, y, Svg.INK);
      svg.add("<text x='%d' y='%d'>over its budget</text>", RIGHT + 64, y + 5);
    }
    return svg.finish();
  }

  private void axes() {
    for (int percent = 0; percent <= highest; percent += step) {
      svg.level(LEFT, RIGHT, y(percent), percent + "%");
    }
    for (String budget : budgets) {
      svg.add(
          "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>",
          x(budget), BOTTOM + 22, Svg.escaped(budget));
    }
    svg.add(
        "<text x='%d' y='%d' text-anchor='middle'>Storage budget%s</text>",
        (LEFT + RIGHT) / 2,
        BOTTOM + 45,
        budgets.stream().allMatch(budget -> budget.endsWith("%"))
            ? ", as a share of the tables' size"
            : "");
  }

  private void series(BenchmarkedAdvisor advisor, String colour, int legend) {
    boolean ours = advisor.equals(BenchmarkedAdvisor.AMAZE);
    double radius = ours ? 5.5 : 3;
    String stroke =
        String.format(
            Locale.ROOT,
            "fill='none' stroke='%s' stroke-width='%s' stroke-linejoin='round'%s",
            colour,
            ours ? "4" : "1.6",
            ours || advisor.isPeer() ? "" : " stroke-dasharray='6 4'");
    List<Row> own = rows.stream().filter(row -> row.contender().equals(advisor)).toList();
    svg.add(
        "<polyline points='%s' %s/>",
        own.stream()
            .map(
                row ->
                    String.format(
                        Locale.ROOT, "%.1f,%.1f", x(row.advice().budget()), y(timeLeft(row))))
            .collect(joining(" ")),
        stroke);
    for (Row row : own) {
      svg.add(
          "<circle cx='%.1f' cy='%.1f' r='%.1f' fill='%s'/>",
          x(row.advice().budget()), y(timeLeft(row)), radius, colour);
      if (row.overBudget()) {
        ring(x(row.advice().budget()), y(timeLeft(row)), colour);
      }
    }
    svg.add("<path d='M%d %dh36' %s/>", RIGHT + 20, legend, stroke);
    svg.add(
        "<text x='%d' y='%d'%s>%s</text>",
        RIGHT + 64,
        legend + 5,
        ours ? " font-weight='bold' fill='" + colour + "'" : "",
        Svg.escaped(advisor.name()));
  }

  private void ring(double x, double y, String colour) {
    svg.add("<circle cx='%.1f' cy='%.1f' r='8' fill='none' stroke='%s'/>", x, y, colour);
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
    return 100 - requireNonNull(row.seen()).improvementPct();
  }

  private double x(String budget) {
    return LEFT + (RIGHT - LEFT) * (budgets.indexOf(budget) + 0.3) / (budgets.size() - 0.4);
  }

  private double y(double percent) {
    return BOTTOM - (BOTTOM - TOP) * percent / highest;
  }
}
