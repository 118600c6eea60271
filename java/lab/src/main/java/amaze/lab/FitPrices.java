package amaze.lab;

import static java.util.Objects.requireNonNull;

import amaze.bench.OwnCluster;
import amaze.cli.connect.JdbcHost;
import amaze.cost.CostModel;
import amaze.spi.AmazeException;
import amaze.workload.DatabaseContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The command that fits the time model's prices, and reports its error and what each correction
 * contributes.
 */
@Command(
    name = "prices",
    description =
        "Times plans as collect does, fits prices to them, and scores each database with prices from the others.")
final class FitPrices implements Callable<Integer> {
  private static final String SHIPPED = "java/core/src/main/resources/amaze/cost/prices.json";
  private static final String WHOLE_MODEL = "";

  @Mixin private PlanCollector collector = new PlanCollector();

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Where the prices go (default: " + SHIPPED + ").")
  private Path out = Path.of(SHIPPED);

  /** The queries of all databases, by the correction that is switched off. */
  private final Map<String, List<PricedQuery>> variants = new LinkedHashMap<>();

  @Override
  public Integer call() throws IOException {
    if (collector.sites().size() < 2) {
      throw AmazeException.invalid(
          "one database leaves none to score", "Name two or more in --sites.");
    }
    try (OwnCluster cluster = collector.cluster().start()) {
      List<TimedQuery> timed =
          collector.collect(cluster).stream().flatMap(round -> round.plans().stream()).toList();
      for (BenchmarkDatabase site : collector.sites()) {
        List<TimedQuery> own =
            timed.stream().filter(query -> query.site().equals(site.toString())).toList();
        JdbcHost.inSession(
                collector.cluster().load(site, cluster)::open,
                session -> read(own, DatabaseContext.of(session)))
            .forEach(
                (without, queries) ->
                    variants.computeIfAbsent(without, any -> new ArrayList<>()).addAll(queries));
      }
    }
    List<PricedQuery> all = requireNonNull(variants.remove(WHOLE_MODEL));
    Files.writeString(out, PriceFitter.fit(all).json().toPrettyString() + "\n");
    System.out.print(report(all));
    return 0;
  }

  private static Map<String, List<PricedQuery>> read(
      List<TimedQuery> timed, DatabaseContext database) {
    List<Function<CostModel, PricedQuery>> readers = PricedQuery.readers(timed, database);
    Map<String, List<PricedQuery>> variants = new LinkedHashMap<>();
    for (String without :
        Stream.concat(Stream.of(WHOLE_MODEL), database.costModel().corrections().stream())
            .toList()) {
      CostModel model = database.costModel().without(without);
      variants.put(without, readers.stream().map(reader -> reader.apply(model)).toList());
    }
    return variants;
  }

  private String report(List<PricedQuery> all) {
    StringBuilder text =
        new StringBuilder(
            "| Left out | Plans | "
                + PredictionError.COLUMNS
                + " |\n|---|"
                + "--:|".repeat(6)
                + "\n");
    List<List<PricedQuery>> sites = bySite(all);
    List<PredictionError> errors = leavingOut(all);
    for (int i = 0; i < sites.size(); i++) {
      text.append(
          row(
              sites.get(i).get(0).site(),
              sites.get(i).stream().mapToInt(query -> query.changes().size()).sum(),
              errors.get(i).cells()));
    }
    text.append(row("Mean", "", PredictionError.mean(errors).cells()));
    PredictionError.Predictor planner =
        (query, change) ->
            Math.min(PricedQuery.SLOWEST_RATIO, change.work().cost() / query.today().cost());
    text.append(
        row(
            "The planner's cost",
            "",
            String.format(
                Locale.ROOT,
                "%.2f | %.2f | | |",
                PredictionError.mean(sites, site -> PredictionError.saving(site, planner)),
                PredictionError.mean(sites, site -> PredictionError.choice(site, planner)))));
    text.append(
        "\n| Without | Queries changed | "
            + PredictionError.COLUMNS
            + " |\n|---|"
            + "--:|".repeat(6)
            + "\n");
    variants.forEach(
        (without, queries) ->
            text.append(
                row(
                    without,
                    IntStream.range(0, all.size())
                        .filter(i -> differ(all.get(i), queries.get(i)))
                        .count(),
                    PredictionError.mean(leavingOut(queries)).cells())));
    return text.toString();
  }

  /** Each database's error, under prices that were fitted to the others. */
  private static List<PredictionError> leavingOut(List<PricedQuery> all) {
    return bySite(all).stream()
        .map(
            own ->
                PredictionError.of(
                    own,
                    PriceFitter.fit(
                        all.stream()
                            .filter(query -> !query.site().equals(own.get(0).site()))
                            .toList())))
        .toList();
  }

  private static List<List<PricedQuery>> bySite(List<PricedQuery> all) {
    return List.copyOf(
        all.stream()
            .collect(
                Collectors.groupingBy(PricedQuery::site, LinkedHashMap::new, Collectors.toList()))
            .values());
  }

  /** Whether some predicted saving moves by a point. */
  private static boolean differ(PricedQuery one, PricedQuery other) {
    return IntStream.range(0, one.changes().size())
        .anyMatch(
            i ->
                Math.abs(
                        one.predictedRatio(one.changes().get(i), one.model())
                            - other.predictedRatio(other.changes().get(i), other.model()))
                    >= 0.01);
  }

  private static String row(String name, Object count, String cells) {
    return "| " + name + " | " + count + " | " + cells + " |\n";
  }
}
