package amaze.lab;

import static java.util.stream.Collectors.joining;

import amaze.advisor.RegressionRisk;
import amaze.indicator.MeasuredPlanPair;
import amaze.indicator.ModelFile;
import amaze.indicator.RatioDistribution;
import amaze.indicator.RegressionIndicator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command that prints the figures of the model card. */
@Command(
    name = "evaluate",
    description = "Tests the model on each database, trained on the others.")
final class Evaluate implements Callable<Integer> {
  private static final List<Double> BANDS =
      List.of(0.0, 0.03, RegressionRisk.WARNED, 0.2, 0.4, 1.01);

  /** A trial may take this share of the time that all plans would take to try. */
  private static final double TRIAL_SHARE = 0.25;

  /** A plan that was predicted to save time, as a trial sees it. */
  private record Tried(double milliseconds, double risk, MeasuredPlanPair outcome) {
    double cost() {
      return milliseconds * (1 + outcome.ratio());
    }
  }

  @Mixin private Measurements measurements = new Measurements();

  @Option(
      names = "--report",
      description =
          "Score the databases that are only reported on. Choose nothing by these figures.")
  private boolean report;

  @Option(names = "--model-file", paramLabel = "FILE", description = "A model to compare with.")
  private @Nullable Path other;

  @Override
  public Integer call() throws IOException {
    List<Query> queries = measurements.queries();
    List<Fold> folds =
        queries.stream()
            .filter(query -> query.isOnlyReported() == report)
            .map(Query::site)
            .distinct()
            .map(site -> Fold.of(site, queries))
            .toList();
    compare(folds);
    if (other != null) {
      RegressionIndicator model = ModelFile.read(Files.readAllBytes(other));
      areas("The model in the file", folds, fold -> fold.slower(model));
    }
    head(Stream.concat(Stream.of("In use"), titles(folds)));
    means("Regressions with a warning", folds, fold -> warned(fold.slower(fold.model()), true));
    means("Other plans with a warning", folds, fold -> warned(fold.slower(fold.model()), false));
    means(
        "Found by a short trial, quickest first", folds, fold -> found(fold, Tried::milliseconds));
    means(
        "Found by a short trial, by risk",
        folds,
        fold ->
            found(
                fold,
                each ->
                    RatioDistribution.timeToFind(each.milliseconds(), Optional.of(each.risk()))));
    calibrate(folds.stream().flatMap(fold -> fold.slower(fold.model()).stream()).toList());
    return 0;
  }

  private static void compare(List<Fold> folds) {
    head(Stream.concat(Stream.of("ROC AUC"), titles(folds)));
    row("Plans", folds.stream().map(fold -> Query.outcomes(fold.own()).size()));
    row("Regressions", folds.stream().map(fold -> Scored.count(fold.slower(fold.model()))));
    areas("The model", folds, fold -> fold.slower(fold.model()));
    areas("Its MLP alone", folds, fold -> fold.slower(fold.training().model(0)));
    areas("Its forest alone", folds, fold -> fold.slower(fold.training().model(1)));
    areas(
        "The planner's cost ratio",
        folds,
        fold -> fold.slower(any -> true, each -> each.after().cost() / each.before().cost()));
    areas(
        "amaze's predicted ratio",
        folds,
        fold -> fold.slower(any -> true, MeasuredPlanPair::promised));
    areas(
        "The model, where a saving was predicted",
        folds,
        fold -> fold.slower(Fold::isPromised, each -> fold.model().odds(each).slower()));
    areas("The model, on shortfalls", folds, Fold::fallsShort);
  }

  private static double warned(List<Scored> all, boolean regressed) {
    List<Scored> some = all.stream().filter(each -> each.happened() == regressed).toList();
    return (double) Scored.from(some, RegressionRisk.WARNED).size() / some.size();
  }

  /** The share of the regressions that a trial in this order finds before its time is up. */
  private static double found(Fold fold, ToDoubleFunction<Tried> order) {
    RegressionIndicator model = fold.model();
    List<Tried> plans =
        fold.own().stream()
            .flatMap(
                query ->
                    query.outcomes().stream()
                        .filter(Fold::isPromised)
                        .map(
                            each ->
                                new Tried(query.milliseconds(), model.odds(each).slower(), each)))
            .sorted(Comparator.comparingDouble(order))
            .toList();
    double left = TRIAL_SHARE * plans.stream().mapToDouble(Tried::cost).sum();
    double found = 0;
    for (Tried plan : plans) {
      left -= plan.cost();
      found += left >= 0 && plan.outcome().isSlower() ? 1 : 0;
    }
    return found / plans.stream().filter(plan -> plan.outcome().isSlower()).count();
  }

  private static void calibrate(List<Scored> all) {
    head(
        Stream.of(
            "Score",
            "Plans",
            "Mean score",
            "Came true",
            "Precision from here",
            "Recall from here"));
    for (int i = 1; i < BANDS.size(); i++) {
      double end = BANDS.get(i);
      List<Scored> warned = Scored.from(all, BANDS.get(i - 1));
      List<Scored> band = warned.stream().filter(each -> each.score() < end).toList();
      row(
          "from " + BANDS.get(i - 1),
          Stream.of(
              band.size(),
              band.stream().mapToDouble(Scored::score).average().orElse(Double.NaN),
              Scored.share(band),
              Scored.share(warned),
              (double) Scored.count(warned) / Scored.count(all)));
    }
  }

  private static void areas(String name, List<Fold> folds, Function<Fold, List<Scored>> scores) {
    means(name, folds, fold -> Scored.auc(scores.apply(fold)));
  }

  private static void means(String name, List<Fold> folds, ToDoubleFunction<Fold> figure) {
    double[] all = folds.stream().mapToDouble(figure).toArray();
    row(
        name,
        Stream.concat(Arrays.stream(all).boxed(), Stream.of(Mean.of(Arrays.stream(all)).value())));
  }

  private static Stream<String> titles(List<Fold> folds) {
    return Stream.concat(folds.stream().map(Fold::site), Stream.of("Mean"));
  }

  private static void head(Stream<String> titles) {
    List<String> all = titles.toList();
    System.out.println(
        "\n| " + String.join(" | ", all) + " |\n|---|" + "--:|".repeat(all.size() - 1));
  }

  private static void row(String name, Stream<? extends Number> cells) {
    System.out.println(
        cells
            .map(
                cell ->
                    cell instanceof Double share
                        ? String.format(Locale.ROOT, "%.3f", share)
                        : cell.toString())
            .collect(joining(" | ", "| " + name + " | ", " |")));
  }
}
