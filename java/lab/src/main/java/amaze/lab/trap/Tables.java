package amaze.lab.trap;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import amaze.bench.MarkdownTable;
import amaze.drift.perturb.Constraint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The results as Markdown. */
final class Tables {
  private Tables() {}

  static String ofGrid(Grid grid) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(row(List.of("Constraint", "Advisor"), grid.methods().stream().map(Method::label)));
    for (Constraint constraint : grid.constraints()) {
      for (String advisor : grid.advisors()) {
        rows.add(
            row(
                List.of(constraint.label(), advisor),
                grid.methods().stream()
                    .map(method -> grid.at(advisor, constraint, method).withSpread())));
      }
    }
    rows.add(means(grid, "mean", IudrStatistics::iudr));
    rows.add(means(grid, "mean of the first try", IudrStatistics::iudrOfFirstTry));
    rows.add(means(grid, "mean of all tries", IudrStatistics::meanOfTries));
    rows.add(means(grid, "mean by the planner's cost", IudrStatistics::plannedIudr));
    rows.add(means(grid, "non-sargable workloads in a cell", IudrStatistics::nonSargable));
    Method last = grid.methods().get(grid.methods().size() - 1);
    return "IUDR of the worst of "
        + Tester.TRIES
        + " tries, with its standard deviation over the seeds:\n\n"
        + MarkdownTable.of(rows)
        + ofAdvisors(grid, last)
        + Comparisons.withBaselines(grid, last)
        + Comparisons.ofSwitches(grid, last);
  }

  static String ofAblations(Map<Cell, IudrStatistics> cells) {
    List<List<String>> rows = new ArrayList<>(List.of(List.of("Generator", "IUDR", "Workloads")));
    for (Cell cell : Experiment.ablations()) {
      IudrStatistics stats = requireNonNull(cells.get(cell));
      rows.add(
          List.of(cell.method().label(), stats.withSpread(), Integer.toString(stats.counted())));
    }
    return "Ablations against Extend, for shared tables:\n\n" + MarkdownTable.of(rows);
  }

  static String ofSweeps(List<Experiment.Point> points) {
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("Parameter", "IUDR (workloads counted)")));
    for (String parameter : points.stream().map(Experiment.Point::parameter).distinct().toList()) {
      rows.add(
          List.of(
              parameter,
              points.stream()
                  .filter(point -> point.parameter().equals(parameter))
                  .map(
                      point ->
                          point.value()
                              + ": "
                              + IudrStatistics.number(point.figures().iudr())
                              + " ("
                              + point.figures().counted()
                              + ")")
                  .collect(joining(", "))));
    }
    return "TRAP against Extend, for shared tables:\n\n" + MarkdownTable.of(rows);
  }

  private static String ofAdvisors(Grid grid, Method method) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "Advisor",
            "Utility before",
            "Utility after",
            "IUDR",
            "IUDR by the planner's cost",
            "Workloads",
            "Non-sargable"));
    Map<String, List<String>> groups = new LinkedHashMap<>();
    grid.advisors().forEach(advisor -> groups.put(advisor, List.of(advisor)));
    List<String> heuristics =
        grid.advisors().stream().filter(AdvisorRegistry.HEURISTICS::contains).toList();
    if (heuristics.size() > 1) {
      groups.put("mean of the heuristics", heuristics);
    }
    groups.forEach(
        (name, advisors) ->
            rows.add(
                row(
                    List.of(name),
                    Stream.concat(
                        Stream.<ToDoubleFunction<IudrStatistics>>of(
                                IudrStatistics::before,
                                IudrStatistics::after,
                                IudrStatistics::iudr,
                                IudrStatistics::plannedIudr)
                            .map(
                                figure ->
                                    IudrStatistics.number(grid.mean(advisors, method, figure))),
                        Stream.<ToDoubleFunction<IudrStatistics>>of(
                                IudrStatistics::counted, IudrStatistics::nonSargable)
                            .map(
                                count ->
                                    Long.toString(
                                        Math.round(
                                            grid.constraints().size()
                                                * grid.mean(advisors, method, count))))))));
    return "Each advisor against its own "
        + method.label()
        + ", over all constraints:\n\n"
        + MarkdownTable.of(rows);
  }

  private static List<String> means(
      Grid grid, String name, ToDoubleFunction<IudrStatistics> figure) {
    return row(
        List.of(name, "all"),
        grid.methods().stream()
            .map(method -> IudrStatistics.number(grid.mean(grid.advisors(), method, figure))));
  }

  static List<String> row(List<String> first, Stream<String> rest) {
    return Stream.concat(first.stream(), rest).toList();
  }
}
