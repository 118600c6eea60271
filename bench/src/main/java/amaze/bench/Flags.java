package amaze.bench;

import static java.util.Objects.requireNonNullElse;

import amaze.spi.AmazeException;
import amaze.text.Durations;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of a run. */
final class Flags {
  enum Stage {
    ADVISE,
    TIME,
    REPORT
  }

  @Option(names = "--benchmark", paramLabel = "NAME", description = "tpch (the default) or tpcds.")
  @Nullable Benchmark benchmark;

  @Option(names = "--scale", paramLabel = "N", description = "Its scale (default: 1).")
  @Nullable BigDecimal scale;

  @Option(
      names = "--database",
      paramLabel = "CONNECTION",
      description =
          "Your own database instead, named as for amaze. Writes to it are blocked, so use a clone.")
  @Nullable String database;

  @Option(
      names = "--queries",
      paramLabel = "FOLDER",
      description = "The .sql files of the workload. Only TPC-H has its own.")
  @Nullable Path queries;

  @Option(
      names = "--unseen",
      paramLabel = "FOLDER",
      description =
          "The same queries with other values, which are timed and which no advisor sees.")
  @Nullable Path unseen;

  @Option(
      names = "--advisors",
      split = ",",
      paramLabel = "NAME",
      description =
          "amaze, amaze+recorded, extend, db2advis, autoadmin, drop, relaxation, anytime, mcts (the default), amaze+no-indicator, a baseline with +sizes, all of these, none, swirl, balance, dqn, drlindex, learned for those four, or llm for the rows with a model.")
  List<String> advisors = new ArrayList<>();

  @Option(
      names = "--budgets",
      split = ",",
      defaultValue = "2%,10%,20%,50%",
      paramLabel = "SIZE",
      description = "Shares of the tables' size, or sizes (default: 2%%,10%%,20%%,50%%).")
  List<String> budgets = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "[NAME@]BUDGET=FILE",
      description = "CREATE INDEX statements to time as a peer. Can be repeated.")
  List<String> sets = new ArrayList<>();

  @Option(
      names = "--stages",
      split = ",",
      defaultValue = "advise,time,report",
      paramLabel = "STAGE",
      description = "Some of advise, time and report (default: all).")
  List<Stage> stages = new ArrayList<>();

  @Option(
      names = "--redo",
      split = ",",
      paramLabel = "NAME",
      description = "Advisors to ask again, although their advice is stored.")
  List<String> redo = new ArrayList<>();

  @Option(
      names = "--time-limit",
      paramLabel = "TIME",
      description = "For anytime, autoadmin, drop, mcts and relaxation (default: 3min).")
  String timeLimit = "3min";

  @Option(
      names = "--cap",
      paramLabel = "TIME",
      description = "A slower query counts as this (default: 20s, and 10s for TPC-DS).")
  @Nullable String cap;

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "A plan's time is the best of so many runs (default: 2, and 1 for TPC-DS).")
  @Nullable Integer runs;

  @Option(
      names = "--setting",
      paramLabel = "NAME=VALUE",
      description = "A setting of the benchmark's own cluster. Can be repeated.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--build-memory",
      paramLabel = "SIZE",
      description = "maintenance_work_mem for building indexes (default: 1GB).")
  String buildMemory = "1GB";

  @Option(
      names = "--work",
      paramLabel = "FOLDER",
      description = "Where results are kept (default: build/bench).")
  Path work = SourceTree.file("build/bench");

  @Option(
      names = "--cluster-in",
      paramLabel = "FOLDER",
      description = "Where a new cluster goes (default: /var/tmp).")
  Path clusterIn = Path.of("/var/tmp");

  @Option(
      names = "--delete-cluster",
      description = "Only delete the cluster of this benchmark and scale.")
  boolean deleteCluster;

  @Option(
      names = "--model-file",
      paramLabel = "FILE",
      description =
          "A regression indicator in place of the shipped one, which has seen both benchmarks.")
  @Nullable Path modelFile;

  @Option(names = "--games", paramLabel = "N", description = "To train each learning advisor on.")
  @Nullable Integer games;

  @Mixin ModelFlags model = new ModelFlags();

  void check() {
    if (database != null
        && (benchmark != null || scale != null || !settings.isEmpty() || deleteCluster)) {
      throw AmazeException.invalid(
          "--benchmark, --scale, --setting and --delete-cluster do not go with --database",
          "They are for the benchmark's own cluster.");
    }
    if (scale().signum() <= 0 || timingPolicy().runs() < 1) {
      throw AmazeException.invalid(
          "--scale and --runs must be above 0", "Try --scale 0.1 --runs 2.");
    }
    if (queries == null && !deleteCluster && (database != null || benchmark() != Benchmark.TPCH)) {
      throw AmazeException.invalid(
          "there are no queries for " + title(),
          "Name a folder of .sql files with --queries."
              + (database == null ? " The TPC's dsqgen writes them from its templates." : ""));
    }
    budgets = budgets.stream().map(Advice::spelled).distinct().toList();
    if (!advisorsToAsk().containsAll(BenchmarkedAdvisor.named(redo))) {
      throw AmazeException.invalid(
          "--redo names an advisor that this run does not ask", "Add it to --advisors.");
    }
    if (!model.isSet() && advisorsToAsk().stream().anyMatch(BenchmarkedAdvisor::hasModel)) {
      throw AmazeException.invalid(
          "some of these advisors need a language model",
          "Name one with --llm-url and --llm-model.");
    }
    if (stages.contains(Stage.ADVISE)
        && advisorsToAsk().stream().anyMatch(BenchmarkedAdvisor::learns)) {
      LabCommands.require();
    }
    searchLimit();
  }

  Benchmark benchmark() {
    return requireNonNullElse(benchmark, Benchmark.TPCH);
  }

  BigDecimal scale() {
    return requireNonNullElse(scale, BigDecimal.ONE).stripTrailingZeros();
  }

  String title() {
    return database != null
        ? "your database"
        : benchmark().title() + " at scale " + scale().toPlainString();
  }

  Path folder() {
    return work.resolve(
        database != null ? "database" : benchmark() + "-" + scale().toPlainString());
  }

  Duration searchLimit() {
    return Durations.parse("--time-limit", timeLimit);
  }

  TimingPolicy timingPolicy() {
    boolean many = benchmark == Benchmark.TPCDS;
    return new TimingPolicy(
        Durations.parse("--cap", requireNonNullElse(cap, many ? "10s" : "20s")),
        requireNonNullElse(runs, many ? 1 : 2));
  }

  /** What a user's server has recorded may have nothing to do with the queries. */
  List<BenchmarkedAdvisor> advisorsToAsk() {
    if (advisors.isEmpty() && model.isSet()) {
      return BenchmarkedAdvisor.named(
          model.standIn
              ? List.of("amaze", "amaze+llm+alone", BenchmarkedAdvisor.MULTIPLIED.name())
              : List.of("amaze", "llm"));
    }
    return advisors.isEmpty()
        ? BenchmarkedAdvisor.all().stream()
            .filter(
                each ->
                    !each.hasOurSizes()
                        && !each.hasModel()
                        && !each.learns()
                        && !each.equals(BenchmarkedAdvisor.NO_INDICATOR)
                        && !(database != null && each.equals(BenchmarkedAdvisor.RECORDED)))
            .toList()
        : BenchmarkedAdvisor.named(advisors);
  }
}
