package amaze.lab.trap;

import amaze.bench.Svg;
import amaze.drift.perturb.Constraint;

/** Figure 6 as SVG: a panel of bars for each constraint. */
final class BarChart {
  private static final int LEFT = 50;
  private static final int TOP = 70;
  private static final int GROUP = 110;
  private static final int PANEL = 210;
  private static final int HEIGHT = 140;

  private final Svg svg;
  private final Grid grid;
  private final double lowest;

  private BarChart(String site, Grid grid) {
    int width = LEFT + GROUP * Math.max(grid.methods().size(), grid.advisors().size()) + GROUP / 4;
    int height = TOP + PANEL * grid.constraints().size();
    svg = new Svg(width, height, LEFT, site + ": IUDR under drift (lower is more robust)");
    this.grid = grid;
    double least =
        grid.cells().values().stream()
            .mapToDouble(IudrStatistics::iudr)
            .filter(iudr -> iudr < 0)
            .min()
            .orElse(0);
    lowest = Math.max(-1, Math.floor(least * 4) / 4);
  }

  static String of(String site, Grid grid) {
    return new BarChart(site, grid).draw();
  }

  private String draw() {
    for (int i = 0; i < grid.methods().size(); i++) {
      Method method = grid.methods().get(i);
      svg.add(
          "<rect x='%d' y='38' width='14' height='14' fill='%s'/>",
          LEFT + GROUP * i, colour(method));
      svg.add("<text x='%d' y='50'>%s</text>", LEFT + GROUP * i + 20, method.label());
    }
    for (int i = 0; i < grid.constraints().size(); i++) {
      panel(grid.constraints().get(i), TOP + PANEL * i + 28);
    }
    return svg.finish();
  }

  private void panel(Constraint constraint, int top) {
    svg.add("<text x='%d' y='%d' font-weight='bold'>%s</text>", LEFT, top - 10, constraint.label());
    for (double level = lowest; level <= 1; level += 0.25) {
      svg.level(
          LEFT, LEFT + GROUP * grid.advisors().size(), y(top, level), IudrStatistics.number(level));
    }
    double thickness = 0.8 * GROUP / grid.methods().size();
    for (int group = 0; group < grid.advisors().size(); group++) {
      String advisor = grid.advisors().get(group);
      svg.add(
          "<text x='%d' y='%d' text-anchor='middle'>%s</text>",
          LEFT + GROUP * group + GROUP / 2, top + HEIGHT + 20, advisor);
      double x = LEFT + GROUP * (group + 0.1);
      for (Method method : grid.methods()) {
        IudrStatistics stats = grid.at(advisor, constraint, method);
        if (stats.counted() > 0) {
          double end = y(top, stats.iudr());
          double spread = Double.isNaN(stats.spread()) ? 0 : stats.spread();
          svg.add(
              "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/><path d='M%.1f %.1f V%.1f' stroke='%s' stroke-width='2'/>",
              x,
              Math.min(end, y(top, 0)),
              thickness - 2,
              Math.abs(end - y(top, 0)),
              colour(method),
              x + thickness / 2 - 1,
              y(top, stats.iudr() - spread),
              y(top, stats.iudr() + spread),
              Svg.INK);
        }
        x += thickness;
      }
    }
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

  private double y(int top, double iudr) {
    return top + HEIGHT * (1 - Math.max(lowest, Math.min(1, iudr))) / (1 - lowest);
  }
}
