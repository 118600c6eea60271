package amaze.lab.trap;

import amaze.perturb.Constraint;
import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;

/** Figure 6 as SVG: a panel of bars for each constraint. It suits a light page and a dark one. */
final class Bars {
  private static final int LEFT = 50;
  private static final int TOP = 70;
  private static final int GROUP = 110;
  private static final int PANEL = 210;
  private static final int HEIGHT = 140;
  private static final String INK = "#768390";

  private final StringBuilder svg = new StringBuilder();
  private final Grid grid;
  private final double lowest;

  private Bars(Grid grid) {
    this.grid = grid;
    double least =
        grid.cells().values().stream()
            .mapToDouble(Figures::iudr)
            .filter(iudr -> iudr < 0)
            .min()
            .orElse(0);
    lowest = Math.max(-1, Math.floor(least * 4) / 4);
  }

  static String of(String site, Grid grid) {
    return new Bars(grid).draw(site + ": IUDR under drift (lower is more robust)");
  }

  private String draw(String title) {
    int width = LEFT + GROUP * Math.max(grid.methods().size(), grid.advisors().size()) + GROUP / 4;
    int height = TOP + PANEL * grid.constraints().size();
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' role='img' font-family='Helvetica, Arial, sans-serif' font-size='14' fill='%s'>",
        width, height, width, height, INK);
    add(
        "<title>%s</title><text x='%d' y='24' font-size='17' font-weight='bold'>%s</text>",
        title, LEFT, title);
    for (int i = 0; i < grid.methods().size(); i++) {
      Method method = grid.methods().get(i);
      add(
          "<rect x='%d' y='38' width='14' height='14' fill='%s'/>",
          LEFT + GROUP * i, colour(method));
      add("<text x='%d' y='50'>%s</text>", LEFT + GROUP * i + 20, method.label());
    }
    for (int i = 0; i < grid.constraints().size(); i++) {
      panel(grid.constraints().get(i), TOP + PANEL * i + 28);
    }
    return svg + "</svg>\n";
  }

  private void panel(Constraint constraint, int top) {
    add("<text x='%d' y='%d' font-weight='bold'>%s</text>", LEFT, top - 10, constraint.label());
    for (double level = lowest; level <= 1; level += 0.25) {
      add(
          "<path d='M%d %.1f h%d' stroke='%s' opacity='0.3'/><text x='%d' y='%.1f' text-anchor='end'>%.2f</text>",
          LEFT,
          y(top, level),
          GROUP * grid.advisors().size(),
          INK,
          LEFT - 6,
          y(top, level) + 5,
          level);
    }
    double thickness = 0.8 * GROUP / grid.methods().size();
    for (int group = 0; group < grid.advisors().size(); group++) {
      String advisor = grid.advisors().get(group);
      add(
          "<text x='%d' y='%d' text-anchor='middle'>%s</text>",
          LEFT + GROUP * group + GROUP / 2, top + HEIGHT + 20, advisor);
      double x = LEFT + GROUP * (group + 0.1);
      for (Method method : grid.methods()) {
        Figures figures = grid.at(advisor, constraint, method);
        if (figures.counted() > 0) {
          double end = y(top, figures.iudr());
          double spread = Double.isNaN(figures.spread()) ? 0 : figures.spread();
          add(
              "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/><path d='M%.1f %.1f V%.1f' stroke='%s' stroke-width='2'/>",
              x,
              Math.min(end, y(top, 0)),
              thickness - 2,
              Math.abs(end - y(top, 0)),
              colour(method),
              x + thickness / 2 - 1,
              y(top, figures.iudr() - spread),
              y(top, figures.iudr() + spread),
              INK);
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

  @FormatMethod
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
