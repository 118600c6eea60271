package amaze.bench;

import static java.util.Objects.requireNonNullElse;

import amaze.spi.AmazeException;
import amaze.text.Durations;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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

  @Option(
      names = "--benchmark",
      paramLabel = "NAME",
      description =
          "tpch (the default), tpch-stock, tpcds, a name in bench/databases such as skewed, or the path of such a folder.")
  @Nullable String benchmark;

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
      paramLabel = "PATH",
      description = "The workload: a .sql file or a folder of them. TPC-DS has none of its own.")
  @Nullable Path queries;

  @Option(
      names = "--unseen",
      paramLabel = "PATH",
      description =
          "The same queries with other values, which no advisor sees. Advisors are compared on them.")
  @Nullable Path unseen;

  @Option(names = "--only-unseen", description = "Time only the queries with other values.")
  boolean onlyUnseen;

  @Option(
      names = "--advisors",
      split = ",",
      paramLabel = "NAME",
      description =
          "amaze, amaze+recorded, extend, db2advis, autoadmin, drop, relaxation, anytime, mcts, each baseline with +sizes (the default), amaze+sampled, +trials, +measure, +no-indicator, +quarter, all of these, amaze+hostile and amaze+random (also with +measure), amaze+values, extend+values, none, swirl, balance, dqn, drlindex, learned for those four, or llm for the rows with a model.")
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
      names = "--measure-limit",
      paramLabel = "TIME",
      description = "For amaze+measure, at each budget (default: 5min).")
  String measureLimit = "5min";

  @Option(
      names = "--apply-options",
      paramLabel = "JSON",
      description = "The options of amaze_apply, for amaze+trials.")
  String applyOptions = "{}";

  @Option(
      names = "--analyzes",
      paramLabel = "N",
      description = "Ask amaze under so many ANALYZEs, and report the spread (default: 1).")
  int analyzes = 1;

  @Option(names = "--wall-time", description = "Use wall time, even where CPU time can be read.")
  boolean wallTime;

  @Option(
      names = "--cap",
      paramLabel = "TIME",
      description = "A slower query counts as this (default: 20s, and 10s for TPC-DS).")
  @Nullable String cap;

  @Option(
      names = "--runs",
      paramLabel = "N",
      description =
          "A plan's time is the median of at least so many runs (default: 1 for CPU time, else 2).")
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
    if (scale().signum() <= 0 || (runs != null && runs < 1)) {
      throw AmazeException.invalid(
          "--scale and --runs must be above 0", "Try --scale 0.1 --runs 2.");
    }
    if (queries().isEmpty()
        && !deleteCluster
        && (database != null || !benchmark().hasTpchQueries())) {
      throw AmazeException.invalid(
          "there are no queries for " + title(),
          "Name a folder of .sql files with --queries."
              + (benchmark().equals(Benchmark.TPCDS)
                  ? " The TPC's dsqgen writes them from its templates."
                  : ""));
    }
    budgets = budgets.stream().map(Advice::spelled).distinct().toList();
    checkAdvisors();
    searchLimit();
    measureLimit();
    cap();
  }

  private void checkAdvisors() {
    int most = BenchmarkedAdvisor.REANALYZED.size() + 1;
    if (analyzes < 1 || analyzes > most) {
      throw AmazeException.invalid("--analyzes must be from 1 to " + most, "Try --analyzes 3.");
    }
    if (database != null && advisorsToAsk().stream().anyMatch(BenchmarkedAdvisor::needsCopy)) {
      throw AmazeException.invalid(
          "--analyzes, amaze+sampled, amaze+trials and amaze+measure do not go with --database",
          "They work on copies of a database in the benchmark's own cluster.");
    }
    if (unseen().isEmpty()
        && (onlyUnseen || advisorsToAsk().stream().anyMatch(BenchmarkedAdvisor::seesAllValues))) {
      throw AmazeException.invalid(
          "there are no queries with other values", "Name them with --unseen.");
    }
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
  }

  Benchmark benchmark() {
    return benchmark == null ? Benchmark.TPCH : Benchmark.named(benchmark);
  }

  /** Empty for TPC-H's own. */
  Optional<Path> queries() {
    return Optional.ofNullable(queries).or(() -> benchmark().file("queries.sql"));
  }

  Optional<Path> unseen() {
    return unseen != null || queries != null
        ? Optional.ofNullable(unseen)
        : benchmark().file("other-values.sql");
  }

  BigDecimal scale() {
    return requireNonNullElse(scale, BigDecimal.ONE).stripTrailingZeros();
  }

  String title() {
    return database != null
        ? "your database"
        : benchmark().title()
            + " at scale "
            + scale().toPlainString()
            + (benchmark().isHeldOut() ? " (never tuned on)" : "");
  }

  Path folder() {
    return work.resolve(
        database != null ? "database" : benchmark().name() + "-" + scale().toPlainString());
  }

  Duration searchLimit() {
    return Durations.parse("--time-limit", timeLimit);
  }

  Duration measureLimit() {
    return Durations.parse("--measure-limit", measureLimit);
  }

  private Duration cap() {
    return Durations.parse(
        "--cap", requireNonNullElse(cap, benchmark().equals(Benchmark.TPCDS) ? "10s" : "20s"));
  }

  TimingPolicy timingPolicy(Snapshot snapshot) {
    boolean cpu = snapshot.cpuClock() && !wallTime;
    return new TimingPolicy(cap(), requireNonNullElse(runs, cpu ? 1 : 2), cpu);
  }

  /** With those that --analyzes adds, and with amaze where other rows are measured against it. */
  List<BenchmarkedAdvisor> advisorsToAsk() {
    Set<BenchmarkedAdvisor> all = new LinkedHashSet<>(chosenAdvisors());
    all.addAll(BenchmarkedAdvisor.REANALYZED.subList(0, analyzes - 1));
    if (analyzes > 1 || all.contains(BenchmarkedAdvisor.QUARTER)) {
      all.add(BenchmarkedAdvisor.AMAZE);
    }
    return List.copyOf(all);
  }

  /** What a user's server has recorded may have nothing to do with the queries. */
  private List<BenchmarkedAdvisor> chosenAdvisors() {
    if (!advisors.isEmpty()) {
      return BenchmarkedAdvisor.named(advisors).stream()
          .filter(each -> !(database != null && advisors.contains("all") && each.needsCopy()))
          .toList();
    }
    if (model.isSet()) {
      return BenchmarkedAdvisor.named(
          model.standIn || model.replies != null
              ? List.of("amaze", "amaze+llm")
              : List.of("amaze", "llm"));
    }
    return BenchmarkedAdvisor.standard().stream()
        .filter(each -> database == null || !each.readsRecords())
        .toList();
  }
}
