package amaze.lab;

import static java.util.stream.Collectors.joining;

import ai.onnxruntime.OrtException;
import amaze.indicator.MeasuredPlanPair;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.IntStream;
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
  private static final List<Double> BANDS = List.of(0.0, 0.05, 0.1, 0.2, 0.4, 0.6, 1.01);
  private static final int SEEDS = 3;

  @Mixin private Measurements measurements = new Measurements();

  @Option(
      names = "--embeddings",
      paramLabel = "FOLDER",
      description =
          "Compare names with statistics instead. It holds model.onnx and vocab.txt of all-MiniLM-L6-v2.")
  private @Nullable Path embeddings;

  @Override
  public Integer call() throws IOException, OrtException {
    List<Query> queries = measurements.queries();
    if (embeddings != null) {
      try (NameEmbeddings names = new NameEmbeddings(embeddings)) {
        ablate(queries, names);
      }
      return 0;
    }
    List<Fold> folds = Fold.all(NodeFeatureSet.SHIPPED, queries, 1);
    compare(folds);
    calibrate("a regression", folds.stream().flatMap(fold -> fold.slower().stream()).toList());
    calibrate(
        "under half of the saving",
        folds.stream().flatMap(fold -> fold.fallsShort().stream()).toList());
    return 0;
  }

  private static void compare(List<Fold> folds) {
    head(
        Stream.concat(
            Stream.of("ROC AUC"),
            Stream.concat(folds.stream().map(Fold::site), Stream.of("Mean"))));
    row("Plans", folds.stream().map(fold -> fold.outcomes().size()));
    row("Regressions", folds.stream().map(fold -> Scored.count(fold.slower())));
    areas("The model", folds, Fold::slower);
    areas("Its network alone", folds, fold -> fold.with(0).slower());
    areas("Its forest alone", folds, fold -> fold.with(1).slower());
    areas(
        "The planner's cost ratio",
        folds,
        fold -> fold.slowerBy(each -> each.after().cost() / each.before().cost()));
    areas(
        "Logistic regression on flat plan features",
        folds,
        fold -> fold.slowerBy(new FlatBaseline(fold.learned(), false)::slower));
    areas("amaze's predicted ratio", folds, fold -> fold.slowerBy(MeasuredPlanPair::promised));
    areas(
        "Logistic regression with amaze's figures too",
        folds,
        fold -> fold.slowerBy(new FlatBaseline(fold.learned(), true)::slower));
    areas("The model, where a saving was promised", folds, Fold::slowerThoughPromised);
    areas("The model, on savings of which under half came", folds, Fold::fallsShort);
  }

  private static void calibrate(String event, List<Scored> all) {
    head(
        Stream.of(
            "Score for " + event,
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

  private static void ablate(List<Query> queries, NameEmbeddings names) {
    Map<String, NodeFeatureSet> views = new LinkedHashMap<>();
    views.put("statistics", NodeFeatureSet.SHIPPED);
    views.put("embedded names", new NodeFeatureSet(false, Optional.of(names)));
    views.put("both", new NodeFeatureSet(true, Optional.of(names)));
    views.put("neither", new NodeFeatureSet(false, Optional.empty()));
    head(
        Stream.concat(
            Stream.of("The network's mean ROC AUC with"),
            IntStream.rangeClosed(1, SEEDS).mapToObj(seed -> "Seed " + seed)));
    views.forEach(
        (name, featureSet) ->
            row(
                name,
                IntStream.rangeClosed(1, SEEDS)
                    .mapToObj(
                        seed ->
                            mean(
                                areas(
                                    Fold.all(featureSet, queries, seed),
                                    fold -> fold.with(0).slower())))));
  }

  private static void areas(String name, List<Fold> folds, Function<Fold, List<Scored>> scores) {
    List<Double> areas = areas(folds, scores);
    row(name, Stream.concat(areas.stream(), Stream.of(mean(areas))));
  }

  private static List<Double> areas(List<Fold> folds, Function<Fold, List<Scored>> scores) {
    return folds.parallelStream().map(scores).map(Scored::auc).toList();
  }

  private static double mean(List<Double> values) {
    return values.stream().mapToDouble(value -> value).average().orElseThrow();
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
