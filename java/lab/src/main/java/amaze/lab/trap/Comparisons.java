package amaze.lab.trap;

import amaze.bench.MarkdownTable;
import amaze.drift.Utility;
import amaze.lab.Mean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables that set one advisor against another, on the same workloads. Each may be empty. */
final class Comparisons {
  private static final double THETA = Utility.USUAL_THETA;

  private Comparisons() {}

  /** Utility as the paper counts it for an advisor that learns. */
  static String withBaselines(Grid grid, Method method) {
    List<List<String>> rows = new ArrayList<>();
    for (String advisor : grid.advisors()) {
      List<Trial> trials = grid.trials(advisor, method);
      List<Trial> counted =
          trials.stream().filter(trial -> trial.worst(THETA).isPresent()).toList();
      Mean iudr = Mean.of(trials.stream().mapToDouble(trial -> trial.iudrOfLead(THETA)));
      AdvisorRegistry.baseline(advisor)
          .ifPresent(
              baseline ->
                  rows.add(
                      List.of(
                          advisor,
                          baseline,
                          median(counted, Trial::lead),
                          median(counted, trial -> trial.worst(THETA).orElseThrow().lead()),
                          iudr.count() + " of " + trials.size(),
                          withError(iudr))));
    }
    return table(
        "Against the baselines of Table III, under "
            + method.label()
            + ". IUDR counts where the utility was above theta:",
        List.of("Advisor", "Baseline", "Median utility before", "After", "Workloads", "IUDR"),
        rows);
  }

  /** Figures 12 to 15. Only the workloads that count for both advisors are compared. */
  static String ofSwitches(Grid grid, Method method) {
    List<List<String>> rows = new ArrayList<>();
    for (String advisor : grid.advisors()) {
      String published = AdvisorRegistry.published(advisor);
      if (!published.equals(advisor) && grid.advisors().contains(published)) {
        rows.add(compare(advisor, grid.trials(published, method), grid.trials(advisor, method)));
      }
    }
    return table(
        "What each switch changes under " + method.label() + ", with standard errors:",
        List.of(
            "Advisor",
            "IUDR without the switch",
            "With",
            "Change of IUDR",
            "Of utility before",
            "Of utility after",
            "Workloads"),
        rows);
  }

  static List<String> compare(String advisor, List<Trial> published, List<Trial> switched) {
    int[] both =
        IntStream.range(0, published.size())
            .filter(
                i ->
                    published.get(i).worst(THETA).isPresent()
                        && switched.get(i).worst(THETA).isPresent())
            .toArray();
    Function<ToDoubleFunction<Trial>, String> change =
        figure ->
            withError(
                Mean.of(
                    Arrays.stream(both)
                        .mapToDouble(
                            i ->
                                figure.applyAsDouble(switched.get(i))
                                    - figure.applyAsDouble(published.get(i)))));
    Function<List<Trial>, String> iudr =
        trials ->
            IudrStatistics.number(
                Mean.of(Arrays.stream(both).mapToDouble(i -> trials.get(i).iudr(THETA))).value());
    return List.of(
        advisor,
        iudr.apply(published),
        iudr.apply(switched),
        change.apply(trial -> trial.iudr(THETA)),
        change.apply(Trial::utility),
        change.apply(trial -> trial.worst(THETA).orElseThrow().utility()),
        Integer.toString(both.length));
  }

  /** A baseline that leaves next to nothing makes single utilities far too low for a mean. */
  private static String median(List<Trial> trials, ToDoubleFunction<Trial> figure) {
    double[] all =
        trials.stream().mapToDouble(figure).filter(each -> !Double.isNaN(each)).sorted().toArray();
    return IudrStatistics.number(
        all.length == 0 ? Double.NaN : (all[(all.length - 1) / 2] + all[all.length / 2]) / 2);
  }

  private static String withError(Mean mean) {
    return IudrStatistics.number(mean.value())
        + (mean.count() > 1 ? " \u00b1 " + IudrStatistics.number(mean.error()) : "");
  }

  private static String table(String caption, List<String> titles, List<List<String>> rows) {
    return rows.isEmpty()
        ? ""
        : caption
            + "\n\n"
            + MarkdownTable.of(Stream.concat(Stream.of(titles), rows.stream()).toList());
  }
}
